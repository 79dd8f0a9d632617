from dataclasses import replace

import numpy as np
import pytest
from django.db.models import RestrictedError

from corpus.models import Consent
from corpus.video import probe
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job
from labs.working import run_next
from studies import keys
from studies.avatar import rendering, retargeting, staging
from studies.models import Stimulus
from studies.stimuli import batches, keeping, render_parts, shown_motions, with_further_trials
from tests.factories import SMALL, imported, run_jobs
from tests.studies.stimuli.making import clips, cut, planned, rendered


def counted(monkeypatch, module, name):
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given) or real(*given))
    return calls


def test_each_group_gives_one_stimulus_in_order(corpus):
    a, b, c, _ = clips(corpus, action__name="knock")
    groups = [[b], [a, c, b], [a], [b], [a, b, c]]
    stimuli = planned(corpus, groups)
    assert [each.segments() for each in stimuli] == groups
    assert len({each.key for each in stimuli}) == corpus.stimuli.count() == 4
    assert planned(corpus, groups) == stimuli
    assert sum(part.size for part in render_parts(stimuli)) == 4


def test_a_joined_stimulus_shows_and_protects_each_trial(corpus):
    trials = cut(clips(corpus, action__name="knock")[0], 3, 1)
    rendered(corpus, up_to=2, action=trials[0].action_id)
    assert not Stimulus.objects.filter(sequels__isnull=False).exists()  # its usual cell has one
    for clip in clips(corpus, action__name="knock", whole=True):
        cut(clip, 3, 1)
    rendered(corpus, up_to=3, action=trials[0].action_id)
    joined = trials[1].stimuli.get(sequels__position=1)
    assert joined.segments() == [trials[1], trials[2], trials[0]]
    assert joined.duration == pytest.approx(probe(files.path(joined.file_name)).duration)
    assert joined.duration == pytest.approx(3 + 2 * rendering.BREAK)
    assert [motion.frames for motion in shown_motions(joined)] == [10, 10, 10]
    trials[2].stimuli.all().delete()
    with pytest.raises(RestrictedError):
        trials[2].delete()


def test_joining_is_decided_for_a_whole_action(corpus):
    knocks, walks = clips(corpus, action__name="knock"), clips(corpus, action__name="walk")
    # One cell's trials are long, and one cell has too few: neither may show in its stimuli.
    cells = [cut(c, *how) for c, how in zip(knocks, [(4, 1), (4, 1), (4, 5), (2, 1)], strict=True)]
    long = [cut(c, 4, seconds) for c, seconds in zip(walks, [4, 4, 4, 1], strict=True)]
    ids = [[clip.pk for clip in cell] for cell in cells]
    assert with_further_trials(corpus.pk, [cell[1] for cell in ids], 3) == [
        *(cell[1:] for cell in ids[:3]),
        [ids[3][1], ids[3][0], ids[3][1]],
    ]
    assert with_further_trials(corpus.pk, [long[3][0].pk], 3) == [[long[3][0].pk]]
    assert with_further_trials(corpus.pk, ids[0], 1) == [[pk] for pk in ids[0]]


def test_takes_of_unnamed_actors_are_not_joined_to_each_other(corpus):
    corpus.recordings.update(actor=corpus.actors.create(name="", code="A-NONE"))
    cells = [[each.pk for each in cut(clip, 2, 1)] for clip in clips(corpus, action__name="knock")]
    assert with_further_trials(corpus.pk, [cell[0] for cell in cells], 4) == cells


def test_an_action_is_staged_once_with_its_prop_until_its_clips_change(corpus, monkeypatch):
    calls, style = counted(monkeypatch, staging, "stage_action"), replace(SMALL, props=True)
    corpus.actions.filter(name="knock").update(prop="door")
    stimuli = planned(corpus, [[clip] for clip in clips(corpus)], style)
    assert {(s.segment.action.name, s.staging["camera"], s.staging["prop"]) for s in stimuli} == {
        ("knock", "static", "door"),
        ("walk", "follow", ""),
    }
    knock = clips(corpus, action__name="knock")[0]
    assert planned(corpus, [[knock]], style)[0] in stimuli
    planned(corpus, [[knock]], replace(style, display="sticks"))
    assert len(calls) == 2
    planned(corpus, [cut(knock, 1, 1)], style)
    assert len(calls) == 3


def test_what_cannot_be_planned_is_refused_by_its_cause(corpus, cast, takes):
    knock, walk = (clips(corpus, action__name=name)[0] for name in ("knock", "walk"))
    with pytest.raises(InputError, match="one action"):
        planned(corpus, [[knock, walk]])
    with pytest.raises(InputError, match="walk: A static camera cannot"):
        planned(corpus, [[walk]], replace(SMALL, camera="static"))
    with pytest.raises(InputError, match="no longer in the corpus"):
        planned(imported(cast.lab, takes, "Other").corpus, [[knock]])
    corpus.actors.update(consent=Consent.WITHDRAWN)
    with pytest.raises(InputError, match=f"withdrawn.*{knock.recording.actor.code}"):
        planned(corpus, [[knock]])
    assert not Stimulus.objects.exists()


def test_an_actor_who_withdraws_during_a_batch_is_not_rendered(corpus):
    job = batches.start(corpus, {}, SMALL, "Small")
    run_next()
    gone = corpus.actors.first()
    corpus.actors.filter(pk=gone.pk).update(consent=Consent.WITHDRAWN)
    run_jobs(may_fail=True)
    assert gone.code in Job.objects.get(pk=job.pk).error
    jobs.resume(job)
    run_jobs()
    shown = corpus.stimuli.exclude(duration=None).values_list("segment__recording__actor")
    assert list(shown) == [(corpus.actors.last().pk,)] * 4


def test_the_same_content_is_rendered_once_and_kept_while_any_corpus_has_it(
    corpus, cast, takes, monkeypatch
):
    calls, other = counted(monkeypatch, rendering, "render_video"), imported(cast.lab, takes, "B")
    first = rendered(corpus)
    assert rendered(corpus) == first
    second = rendered(other.corpus)
    assert len(calls) == 8
    assert {(s.key, s.duration, s.size) for s in first} == {
        (s.key, s.duration, s.size) for s in second
    }
    folder = files.path(keeping.poster(first[0])).parent
    assert keeping.delete_unused(corpus.stimuli.all()) == 8
    assert len(list(folder.glob("*.mp4"))) == 8
    assert keeping.delete_unused(other.corpus.stimuli.all()) == 8
    assert list(folder.iterdir()) == []


def test_what_a_study_has_shown_never_changes(study, monkeypatch):
    corpus, shown = study.corpus, list(study.corpus.stimuli.order_by("pk"))

    def state():
        rows = Stimulus.objects.filter(pk__in=[each.pk for each in shown]).order_by("pk")
        paths = [files.path(each.file_name) for each in shown]
        return (
            list(rows.values()),
            [(path.read_bytes(), path.stat().st_mtime_ns) for path in paths],
            [shown_motions(each)[0].positions.tobytes() for each in rows],
        )

    before, clip = state(), shown[0].segment.motion()
    assert not np.allclose(shown_motions(shown[0])[0].positions[0], clip.positions[0], atol=1e-3)
    real = retargeting.retarget
    monkeypatch.setattr(
        retargeting, "retarget", lambda m: replace(real(m), positions=real(m).positions * 2)
    )
    monkeypatch.setattr(keys, "VERSION", keys.VERSION + 1)
    corpus.actions.update(prop="table")
    cut(shown[0].segment, 1, 1)
    assert len(rendered(corpus)) == len(shown) + 8
    assert keeping.delete_unused(corpus.stimuli.all()) == 8
    assert state() == before
