from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.db.models import Count
from django.utils import timezone

from analysis.models import Release
from corpus.models import Consent
from labs.errors import InputError
from studies import designing, readiness, taking
from studies.models import Participant, Pool, Study, Trial, new_secret
from studies.ratings import ratings_of
from studies.recruiters.base import Arrival, Refused
from studies.running import monitor, places, quality, upkeep
from tests import factories

CHECKED = {"instructed_checks": 2}


def per_item(study):
    return sorted(Counter(ratings_of(study, False).values_list("item")).values())


def lapse():
    Participant.objects.update(seen_at=timezone.now() - timedelta(hours=1))
    upkeep.sweep()


def newcomer(study):
    return taking.enrol(study.pools.get(simulated=False), new_secret())


@pytest.mark.parametrize("allocation", ["balanced", "blocks"])
def test_a_crowd_with_drop_outs_and_exclusions_ends_on_target(transactional_db, corpus, allocation):
    study = factories.launched(corpus, ratings_per_clip=6, allocation=allocation, **CHECKED)

    def visit(number):
        try:
            participant = newcomer(study)
            if number % 5:
                factories.rate_all(participant, attentive=number % 5 > 1)
            else:
                taking.rate(participant, taking.remaining(participant)[0], factories.answers(study))
        except Refused:
            pass
        connection.close()

    visit(0)
    visit(1)
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(visit, range(2, 16)))
    lapse()
    factories.fill(study.pools.get())
    assert per_item(study) == [6] * 8
    assert Participant.objects.filter(state="lapsed").exists()
    assert Participant.objects.exclude(exclusion="").exists()


def test_one_worker_arriving_many_times_at_once_is_one_participant(transactional_db, study):
    def arrive(_):
        participant = taking.enrol(
            Pool.objects.get(), new_secret(), Arrival("worker", "submission")
        )
        connection.close()
        return participant.pk

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(arrive, range(8)))) == 1


def test_someone_who_comes_back_late_finishes_but_counts_only_where_there_is_room(study):
    late = newcomer(study)
    lapse()
    others = [factories.rate_all(newcomer(study)) for _ in range(3)]
    designing.set_state(study, Study.State.CLOSED)
    factories.rate_all(late)
    assert late.completion_code
    assert late.trials.exclude(rated_at=None).count() == 4
    assert max(per_item(study)) == 2
    assert sum(per_item(study)) == 4 * len(others) + late.trials.filter(spare=False).count()
    assert sorted(study.pools.get().quotas.values_list("taken", flat=True)) == per_item(study)


def test_the_first_answers_stand(study):
    participant = newcomer(study)
    trial = taking.remaining(participant)[0]
    for cue in (2, 5):
        taking.rate(participant, trial, factories.answers(study, cue=cue))
    assert Trial.objects.get(pk=trial.pk).answers["cue_speed"] == 2


def test_pausing_turns_only_newcomers_away(study):
    participant = newcomer(study)
    designing.set_state(study, Study.State.PAUSED)
    assert taking.enrol(Pool.objects.get(), participant.token) == participant
    with pytest.raises(Refused, match="paused"):
        taking.enrol(Pool.objects.get(), new_secret())
    designing.set_state(study, Study.State.RUNNING)
    assert taking.enrol(Pool.objects.get(), new_secret()) != participant


def test_an_actor_who_withdraws_is_shown_no_more(study):
    begun = newcomer(study)
    gone, stays = study.corpus.actors.all()
    study.corpus.actors.filter(pk=gone.pk).update(consent=Consent.WITHDRAWN)
    for participant in (begun, newcomer(study)):
        shown = {trial.stimulus.segment.recording.actor for trial in taking.remaining(participant)}
        assert shown == {stays}


def test_each_pool_rates_to_the_full_target(study):
    for pool in (designing.pilot_pool(study), designing.add_pool(Pool(study=study, name="Second"))):
        factories.fill(pool)
    factories.fill(study.pools.first())
    assert per_item(study) == [4] * 8


@pytest.mark.parametrize("allocation", ["balanced", "blocks"])
def test_conditions_are_counterbalanced(corpus, allocation):
    factors = [
        {"name": "viewpoint", "levels": ["0", "90"], "within": True},
        {"name": "context", "levels": ["a", "b"], "within": False},
    ]
    study = factories.launched(corpus, factors=factors, allocation=allocation)
    assert {(i.condition["viewpoint"], i.stimulus.style["angle"]) for i in study.items.all()} == {
        ("0", 0),
        ("90", 90),
    }
    factories.fill(study.pools.get())
    assert per_item(study) == [2] * 32
    sessions = [list(each.trials.all()) for each in study.participants.order_by("pk")]
    for trials in sessions:
        assert len({trial.stimulus.segment_id for trial in trials}) == len(trials)
        assert len({trial.item.condition["context"] for trial in trials}) == 1
    assert {trials[0].item.condition["context"] for trials in sessions[:2]} == {"a", "b"}
    for trials in sessions:
        assert Counter(trial.item.condition["viewpoint"] for trial in trials) == {"0": 2, "90": 2}


def test_adaptive_allocation_spends_ratings_on_the_unsettled(corpus):
    study = factories.launched(
        corpus,
        template="forced-choice",
        allocation="adaptive",
        ratings_per_clip=12,
        clips_per_rater=8,
    )
    for number in range(11):
        vanishing = newcomer(study)
        taking.rate(vanishing, taking.remaining(vanishing)[0], factories.answers(study))
        lapse()
        torn = ["anger", "sadness"][number % 2]
        factories.rate_all(
            newcomer(study), lambda seen, torn=torn: [seen if seen == "anger" else torn]
        )
    with pytest.raises(Refused, match="full"):
        newcomer(study)
    assert per_item(study) == [3] * 4 + [11] * 4
    assert (study.first_ratings, readiness.estimate(study).raters) == (3, 12)


def test_withdrawing_erases_the_answers_frees_the_places_and_stops_the_release(study):
    factories.fill(study.pools.get())
    factories.released(study)
    leaver, too_late, *_ = study.participants.all()
    taking.withdraw(leaver)
    assert (leaver.trials.count(), leaver.demographics, sum(per_item(study))) == (0, None, 12)
    assert leaver.completion_code
    assert Release.objects.get().withdrawn
    factories.fill(study.pools.get())
    assert per_item(study) == [2] * 8
    too_late.withdraw_by = timezone.now().date() - timedelta(days=1)
    with pytest.raises(InputError, match="has passed"):
        taking.withdraw(too_late)


def test_the_last_raters_share_what_is_left(corpus):
    study = factories.launched(corpus, ratings_per_clip=1, clips_per_rater=7)
    factories.fill(study.pools.get())
    assert [each.trials.count() for each in study.participants.all()] == [4, 4]


def test_drop_outs_cost_no_extra_raters_and_unbalance_no_session(corpus):
    factor = {"name": "context", "levels": ["a", "b"]}
    study = factories.launched(corpus, factors=[factor], ratings_per_clip=3)
    for number in range(12):
        participant = newcomer(study)
        if number % 3:
            factories.rate_all(participant)
    lapse()
    factories.fill(study.pools.get())
    assert per_item(study) == [3] * 16
    for participant in study.participants.all():
        met = Counter(trial.item.condition["context"] for trial in participant.trials.all())
        assert met == {"a": 2, "b": 2}


def test_clips_that_could_not_be_shown_are_refilled_when_their_actor_consents_again(study):
    participant, actors = newcomer(study), study.corpus.actors
    actors.filter(pk=actors.first().pk).update(consent=Consent.WITHDRAWN)
    factories.rate_all(participant)
    actors.update(consent=Consent.RATING)
    assert taking.remaining(participant) == []
    factories.fill(study.pools.get())
    assert per_item(study) == [2] * 8


@pytest.mark.parametrize("allocation", ["balanced", "adaptive"])
def test_quotas_stay_true_whatever_happens_at_once(transactional_db, corpus, allocation):
    design = {"template": "forced-choice", "ratings_per_clip": 8, "allocation": allocation}
    study = factories.launched(corpus, **design)
    people = [newcomer(study).pk for _ in range(5)]

    def rate(participant):
        for trial in taking.remaining(participant):
            taking.rate(participant, trial, factories.answers(study))
        taking.remaining(participant)

    def lapse_one(participant):
        long_ago = timezone.now() - timedelta(hours=1)
        Participant.objects.filter(pk=participant.pk).update(seen_at=long_ago)
        places.release_lapsed(participant.pool)

    events = {
        rate: 3,
        lapse_one: 4,
        lambda _: newcomer(study): 2,
        lambda participant: quality.exclude(participant, "A reason", "someone"): 2,
        lambda participant: quality.reinstate(participant, "someone"): 2,
        taking.withdraw: 0.4,
    }

    def happen(number):
        random = Random(number)
        (event,) = random.choices(list(events), list(events.values()))
        with suppress(Refused):
            event(Participant.objects.get(pk=people[number // 12]))
        connection.close()

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(happen, range(60)))
    held = Trial.objects.filter(
        spare=False, participant__exclusion="", participant__state__in=["active", "finished"]
    )
    taken = study.pools.get().quotas.exclude(taken=0).values_list("item", "taken")
    assert dict(taken) == dict(held.values_list("item").annotate(Count("pk")))
    assert not Trial.objects.filter(participant__state="finished", rated_at=None).exists()
    pool, valid = study.pools.get(), ratings_of(study, False).count()
    assert monitor.progress(pool).valid == monitor.coverage(pool).total.valid == valid


def test_a_draft_can_be_changed_while_its_pilot_arrives(transactional_db, corpus):
    corpus.actors.update(consent=Consent.RATING)
    study = factories.drafted(corpus, ratings_per_clip=50)
    pool = designing.pilot_pool(study)

    def act(number):
        with suppress(Refused):
            designing.revise(study) if number == 6 else taking.enrol(pool, new_secret())
        connection.close()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(act, range(14)))
    assert not Participant.objects.exists()
