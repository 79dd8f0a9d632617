import pytest

from corpus.motion.synthetic import write_corpus
from tests import factories


@pytest.fixture(scope="session")
def three_actors(tmp_path_factory):
    folder = tmp_path_factory.mktemp("three-actors")
    emotions, actions = ("anger", "neutral", "sadness"), ("walk", "knock")
    write_corpus(folder, actors=3, rate=30, emotions=emotions, actions=actions)
    return folder


@pytest.fixture
def trio(cast, three_actors):
    """A corpus of 18 made-up clips, whose actors have names that must stay inside."""
    corpus = factories.imported(cast.lab, three_actors, "Trio").corpus
    for actor in corpus.actors.all():
        corpus.actors.filter(pk=actor.pk).update(name=f"Secret {actor.pk}")
    return corpus
