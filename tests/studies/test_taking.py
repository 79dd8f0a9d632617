from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from corpus.models import Consent
from studies import designing, taking
from studies.models import Participant, Trial, new_secret
from tests import factories


def ratings_per_clip():
    return sorted(Counter(Trial.objects.exclude(rated_at=None).values_list("stimulus")).values())


def lapse():
    Participant.objects.update(reserved_until=timezone.now() - timedelta(seconds=1))


def test_raters_who_arrive_together_end_exactly_on_target(transactional_db, corpus):
    pool = factories.launched(corpus, ratings_per_clip=6).pools.get()

    def crowd(_):
        factories.fill(pool)
        connection.close()

    with ThreadPoolExecutor(6) as threads:
        list(threads.map(crowd, range(6)))
    assert ratings_per_clip() == [6] * 8
    assert Participant.objects.count() == 12


def test_the_clips_of_someone_who_left_go_to_others(study):
    pool = study.pools.get()
    leaver = taking.enrol(pool, new_secret())
    taking.rate(leaver, taking.remaining(leaver)[0], factories.answers(study))
    factories.fill(pool)
    assert sum(ratings_per_clip()) == 13
    lapse()
    factories.fill(pool)
    assert ratings_per_clip() == [2] * 8


def test_someone_who_comes_back_late_is_not_cut_off(study):
    pool = study.pools.get()
    late = taking.enrol(pool, new_secret())
    lapse()
    factories.fill(pool)
    designing.set_open(study, False)
    factories.rate_all(late)
    assert late.completion_code
    assert sorted(pool.quotas.values_list("taken", flat=True)) == ratings_per_clip()


def test_the_first_answers_stand(study):
    participant = taking.enrol(study.pools.get(), new_secret())
    trial = taking.remaining(participant)[0]
    for cue in (2, 5):
        taking.rate(participant, trial, factories.answers(study, cue=cue))
    assert Trial.objects.get(pk=trial.pk).answers["cue_speed"] == 2


def test_a_closed_study_admits_only_those_who_have_begun(study):
    participant = taking.enrol(study.pools.get(), new_secret())
    designing.set_open(study, False)
    study.refresh_from_db()
    assert taking.enrol(study.pools.get(), participant.token) == participant
    with pytest.raises(taking.NoPlace, match="closed"):
        taking.enrol(study.pools.get(), new_secret())


def test_an_actor_who_withdraws_is_shown_no_more(study):
    begun = taking.enrol(study.pools.get(), new_secret())
    gone, stays = study.corpus.actors.all()
    study.corpus.actors.filter(pk=gone.pk).update(consent=Consent.WITHDRAWN)
    for participant in (begun, taking.enrol(study.pools.get(), new_secret())):
        shown = {trial.stimulus.segment.recording.actor for trial in taking.remaining(participant)}
        assert shown == {stays}


def test_simulated_raters_take_no_places_from_people(study):
    factories.fill(designing.open_pool(study, "Pilot", simulated=True))
    assert len(taking.remaining(taking.enrol(study.pools.get(simulated=False), new_secret()))) == 4
