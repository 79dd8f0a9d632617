from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.utils import timezone

from analysis.models import Release
from corpus.models import Consent
from labs.errors import InputError
from studies import designing, taking
from studies.models import Participant, Pool, Study, Trial, new_secret
from studies.ratings import ratings_of
from studies.recruiters.base import Arrival, Refused
from studies.running import upkeep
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
            participant, luck = newcomer(study), Random(number).random()
            if luck > 0.25:
                factories.rate_all(participant, attentive=luck > 0.45)
            else:
                taking.rate(participant, taking.remaining(participant)[0], factories.answers(study))
        except Refused:
            pass
        connection.close()

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(visit, range(16)))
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
    for trials in sessions if allocation == "blocks" else sessions[:4]:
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
        torn = ["anger", "sadness"][number % 2]
        factories.rate_all(
            newcomer(study), lambda seen, torn=torn: [seen if seen == "anger" else torn]
        )
    with pytest.raises(Refused, match="full"):
        newcomer(study)
    assert per_item(study) == [3] * 4 + [11] * 4
    assert study.first_ratings == 3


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
