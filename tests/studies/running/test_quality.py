import pytest

from corpus.models import Segment
from studies import designing, taking
from studies.models import Study, new_secret
from studies.ratings import ratings_of
from studies.running import payment, quality
from studies.selection import Selection
from tests import factories

OPPOSITE = {"anger": ["sadness"], "sadness": ["anger"]}


def rater(study, **how):
    return factories.rate_all(taking.enrol(study.pools.get(), new_secret()), **how)


@pytest.mark.parametrize("template", ["emilya", "forced-choice", "valence-arousal"])
def test_two_failed_checks_exclude_but_do_not_stop_payment(corpus, template):
    study = factories.launched(corpus, template=template, instructed_checks=1, catch_clips=1)
    careful = rater(study)
    expected = study.items.get(role="catch").expected
    other = [name for name in OPPOSITE if name != expected.get("emotion")][:1]
    careless = rater(
        study, attentive=False, perceive=lambda _: other, cue=50 if "val" in template else 3
    )
    assert (careful.failed_checks, careful.exclusion) == (0, "")
    assert (careless.failed_checks, careless.exclusion) == (2, "Failed attention checks: 2")
    assert (
        ratings_of(study, False).count(),
        ratings_of(study, False, with_excluded=True).count(),
    ) == (4, 8)
    assert set(payment.due(study.pools.get(), "approvals")) == {careful, careless}


def test_one_slip_excludes_nobody(corpus):
    slipped = rater(factories.launched(corpus, instructed_checks=1), attentive=False)
    assert (slipped.failed_checks, slipped.exclusion) == (1, "")


@pytest.mark.parametrize("rules", [[], ["disagreement"]])
def test_disagreeing_is_flagged_and_excludes_only_by_a_rule(corpus, rules):
    study = factories.launched(corpus, ratings_per_clip=5, clips_per_rater=8, exclude_for=rules)
    contrary = rater(study, perceive=OPPOSITE.get)
    factories.fill(study.pools.get())
    designing.set_state(study, Study.State.CLOSED)
    assert [each for each in study.participants.all() if "disagreement" in each.flags] == [contrary]
    assert study.participants.exclude(exclusion="").count() == len(rules)


def test_flags_from_a_rater_s_own_answers(corpus):
    gold = Selection(roles={Segment.objects.first().pk: "gold"})
    factories.launched(corpus, selection=gold, clips_per_rater=7, ratings_per_clip=9, repeats=3)
    pool = designing.pilot_pool(Study.objects.get())

    def flags(**how):
        return factories.rate_all(taking.enrol(pool, new_secret()), **how).flags

    assert flags(_playback={"answer_ms": 9000}) == []
    assert flags(_playback={"answer_ms": 900}) == ["speeding"]
    assert flags(perceive=OPPOSITE.get) == ["gold"]
    assert flags(perceive=lambda _: list(OPPOSITE), cue=5) == ["straight-lining", "gold"]

    def changing_their_mind(times):
        fickle = taking.enrol(pool, new_secret())
        for trial in fickle.trials.filter(role="repeat")[:times]:
            perceived = OPPOSITE[trial.stimulus.segment.emotion.name]
            taking.rate(fickle, trial, factories.answers(pool.study, perceived))
        return factories.rate_all(fickle).flags

    assert (changing_their_mind(1), changing_their_mind(3)) == ([], ["inconsistent"])


def pilot_flags(study, **how):
    return factories.rate_all(taking.enrol(designing.pilot_pool(study), new_secret()), **how).flags


def test_honest_raters_of_unusual_designs_are_not_flagged(corpus):
    remark = {"type": "text", "key": "why", "prompt": "Why?"}
    choice = {"type": "single", "key": "emotion", "prompt": "?", "options": list(OPPOSITE)}
    quick = factories.launched(corpus, questions=[choice, remark])
    assert pilot_flags(quick, _playback={"answer_ms": 1500}) == []
    in_words = factories.launched(corpus, questions=[remark], label_key="", clips_per_rater=8)
    assert pilot_flags(in_words) == []
    one_clip = factories.launched(corpus, clips_per_rater=1)
    assert pilot_flags(one_clip, perceive=lambda _: [], cue=1) == []


def test_a_person_who_is_faster_than_the_clips_is_speeding_whatever_their_browser_says(study):
    assert rater(study, _playback={"answer_ms": 9000}).flags == ["speeding"]


def test_exclusion_has_a_reason_frees_places_and_can_be_undone(study, console):
    factories.fill(study.pools.get())
    participant = study.participants.first()
    for _ in range(2):
        quality.exclude(participant, "Took part twice", "someone")
    assert "above the target" not in console.get(f"/participants/{participant.pk}/").text
    factories.fill(study.pools.get())
    assert "on 4 clips, which would end" in console.get(f"/participants/{participant.pk}/").text
    assert (study.participants.count(), ratings_of(study, False).count()) == (5, 16)
    quality.reinstate(participant, "someone")
    assert ratings_of(study, False).count() == 20
    assert [each["reason"] for each in participant.decisions] == ["Took part twice"] * 2 + [""]
