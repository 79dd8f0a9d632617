from argparse import Namespace

import pytest

from kinesphere.commands.stored import named_corpus
from labs.errors import InputError
from labs.models import Lab


def test_a_corpus_is_found_by_name_and_the_demo_s_comes_last(cast):
    def named(lab=None):
        return named_corpus(Namespace(corpus="walks", lab=lab))

    with pytest.raises(InputError, match="no corpus 'walks'; there are: none"):
        named()
    of_demo = Lab.objects.create(name="Demo", demo=True).corpora.create(name="Walks")
    assert named() == of_demo
    ours = cast.lab.corpora.create(name="Walks")
    assert named() == ours
    Lab.objects.get(name="Theirs").corpora.create(name="Walks")
    with pytest.raises(InputError, match="--lab"):
        named()
    assert named("ours") == ours
