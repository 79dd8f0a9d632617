import av
import pytest

from corpus.models import Consent, Segment
from labs import files
from labs.errors import InputError
from studies import designing, readiness
from studies.models import Participant
from studies.selection import Selection
from tests import factories


def test_the_template_rates_the_corpus_s_emotions_and_eight_cues(study):
    emotions, *cues = study.plan.questions
    assert emotions.items == [("emotion_anger", "anger"), ("emotion_sadness", "sadness")]
    assert [cue.type for cue in cues] == ["bipolar"] * 8


def test_nobody_is_shown_without_consent(corpus):
    study = factories.drafted(corpus)
    willing, unasked = corpus.actors.all()
    corpus.actors.filter(pk=willing.pk).update(consent=Consent.RATING)
    with pytest.raises(InputError, match=f"is recorded for {unasked.code}\\."):
        designing.launch(study)


def test_a_change_to_the_clips_must_be_rendered_before_launch(corpus):
    corpus.actors.update(consent=Consent.RATING)
    study = factories.drafted(corpus)
    designing.revise(study, study.plan.changed(debriefing="Bye"))
    study.refresh_from_db()
    assert readiness.obstacles(study) == []
    designing.revise(study, selection=Selection(most=2))
    with pytest.raises(InputError, match="not all rendered"):
        designing.launch(study)
    factories.run_jobs()
    designing.launch(study)
    assert study.pools.get().quotas.count() == 2


def test_launch_freezes_the_design_and_a_clone_starts_afresh_without_rendering(study):
    def written():
        return {
            s.pk: files.path(s.file_name).stat().st_mtime_ns for s in study.corpus.stimuli.all()
        }

    factories.fill(study.pools.get())
    before = written()
    for change in (designing.revise, designing.prepare):
        with pytest.raises(InputError, match="frozen"):
            change(study)
    clone = designing.clone(study)
    factories.run_jobs()
    assert (clone.state, clone.design, clone.participants.count()) == ("draft", study.design, 0)
    assert set(clone.stimuli.all()) == set(study.stimuli.all())
    assert written() == before


def test_a_pilot_of_a_draft_goes_when_the_design_changes(corpus):
    corpus.actors.update(consent=Consent.RATING)
    study = factories.drafted(corpus)
    factories.fill(designing.pilot_pool(study))
    factories.fill(study.pools.get(simulated=False))
    assert list(Participant.objects.values_list("pool__simulated", flat=True)) == [True] * 4
    designing.revise(study, study.plan.changed(ratings_per_clip=3))
    assert not Participant.objects.exists()


def test_the_estimate_and_the_doubts(corpus):
    practice = {Segment.objects.first().pk: "practice"}
    factor = {"name": "context", "levels": ["a", "b"], "within": False}
    changes = {
        "factors": [factor],
        "catch_clips": 1,
        "repeats": 1,
        "hourly_pay": 12,
        "fee_percent": 50,
    }
    study = factories.drafted(corpus, Selection(roles=practice), ratings_per_clip=6, **changes)
    found = readiness.estimate(study)
    assert (found.clips, found.conditions, found.ratings, found.raters, found.trials) == (
        7,
        2,
        84,
        22,
        7,
    )
    assert found.cost == pytest.approx(22 * 12 * found.minutes / 60 * 1.5)
    assert [doubt[:24] for doubt in readiness.doubts(study)] == [
        "With fewer than two atte",
        "There are too few attent",
        "It takes 3 repeats to fl",
    ]


def test_a_catch_clip_starts_as_another_clip_and_ends_on_its_instruction(corpus):
    study = factories.drafted(corpus, catch_clips=1)
    catch = study.items.get(role="catch").stimulus
    base = study.items.get(role="rating", stimulus__segment=catch.segment).stimulus

    def frames(stimulus):
        with av.open(files.path(stimulus.file_name)) as video:
            return [frame.to_ndarray(format="gray").astype(int) for frame in video.decode(video=0)]

    shown, original = frames(catch), frames(base)
    assert abs(shown[0] - original[0]).mean() < 2
    assert (shown[-1] == shown[-10]).all()
    assert 0.005 < (shown[-1] < 150).mean() < 0.2
    assert catch.duration >= 5
    assert b"Attention" not in files.path(catch.file_name).read_bytes()


def test_joined_clips_share_no_take_and_show_none_that_was_left_out(corpus):
    walks = Segment.objects.filter(action__name="walk").order_by("pk")
    first, *_ = walks
    Segment.objects.filter(pk=first.pk).update(whole=False, start=0, stop=10)
    takes = [first.pk]
    for start in range(10, 60, 10):
        cut = {"start": start, "stop": start + 10, "whole": False}
        labels = {"emotion": first.emotion, "action": first.action}
        takes.append(Segment.objects.create(recording=first.recording, **cut, **labels).pk)
    Segment.objects.exclude(pk__in=takes).update(current=False)
    roles = {takes[0]: "gold", takes[1]: "out"}
    study = factories.drafted(corpus, Selection(per_cell=2, join=3, roles=roles))
    joined = [[take.pk for take in stimulus.segments()] for stimulus in study.stimuli.all()]
    assert [len(each) for each in joined] == [3, 3, 3]
    assert sorted(pk for each in joined for pk in set(each)) == [takes[0], *takes[2:]]
