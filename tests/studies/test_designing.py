import pytest

from corpus.models import Consent
from labs import files
from labs.errors import InputError
from studies import designing
from studies.design import Design, emilya
from tests import factories


def test_the_template_rates_the_corpus_s_emotions_and_eight_cues(study):
    design = Design.load(study.design)
    assert design.emotion_scales == {"anger": "emotion_anger", "sadness": "emotion_sadness"}
    assert len(design.cues) == 8


def test_every_emotion_gets_a_column_of_its_own():
    names = [column.name for column in emilya(["other", "a b", "a-b", "怒り", "?", "!"]).columns()]
    assert len(set(names)) == len(names)


def test_nobody_is_shown_without_consent(corpus):
    study = factories.drafted(corpus)
    willing, unasked = corpus.actors.all()
    corpus.actors.filter(pk=willing.pk).update(consent=Consent.RATING)
    with pytest.raises(InputError, match=f"is recorded for {unasked.code}\\."):
        designing.launch(study)


def test_launch_freezes_the_design(study):
    for change in (
        lambda: designing.revise(study, emilya([])),
        lambda: designing.delete_draft(study),
    ):
        with pytest.raises(InputError, match="launched"):
            change()


def test_a_second_study_renders_nothing_again(study):
    def written():
        return {
            s.pk: files.path(s.file_name).stat().st_mtime_ns for s in study.corpus.stimuli.all()
        }

    before = written()
    anger = study.corpus.emotions.get(name="anger")
    second = factories.drafted(study.corpus, designing.Selection(emotions=[anger.pk]))
    assert [stimulus.segment.emotion for stimulus in second.stimuli.all()] == [anger] * 4
    assert written() == before
