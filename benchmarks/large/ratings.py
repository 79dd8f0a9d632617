"""A launched study of Emilya's design, filled with people's ratings."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import timedelta
from random import Random

import numpy as np
import pandas as pd
from django.db import connection
from django.utils import timezone

from benchmarks.emilya import EACH, THUMBNAIL
from benchmarks.known_effects import Crowd
from benchmarks.large.clips import finish_jobs
from benchmarks.large.rows import digests, insert
from corpus.models import Corpus, Segment
from corpus.motion.synthetic import ACTIONS, EMOTIONS
from kinesphere.simulation.eye import at_random
from studies import designing
from studies.design import Design, from_template
from studies.design.model import cleaned
from studies.models import Item, Participant, Stimulus, Study, Trial
from studies.running.evidence import EVIDENCE
from studies.selection import Selection

AT_ONCE = 50  # raters, so that one rater's rows do not lie together
DOES_NOT_KNOW = 0.03


def _drafted(corpus: Corpus, stimuli: int, panel: int) -> Study:
    """Its items are the corpus's first clips. Only the imported ones are really rendered."""
    design = from_template("emilya", EMOTIONS).changed(
        ratings_per_clip=panel, style=asdict(THUMBNAIL), catch_clips=0, failures_to_exclude=1
    )
    clips = list(Segment.objects.clips(corpus).select_related("recording").order_by("pk")[:stimuli])
    first = clips[: len(ACTIONS) * len(EMOTIONS)]
    actions = list(corpus.actions.filter(name__in=ACTIONS).values_list("pk", flat=True))
    selection = Selection(actors=[first[0].recording.actor_id], actions=actions)
    # Staging an action would read the motion of each of its clips.
    others = Segment.objects.filter(recording__corpus=corpus, pk__gt=first[-1].pk)
    others.update(current=False)
    study = designing.create_study(corpus, "Emilya", design, selection)
    finish_jobs()
    others.update(current=True)
    videos = {each.segment.recording.motion_digest: each for each in study.stimuli.all()}
    known = dict(corpus.stimuli.values_list("segment", "pk"))
    new = [clip for clip in clips if clip.pk not in known]
    like = [videos[clip.recording.motion_digest] for clip in new]
    made = insert(
        Stimulus(corpus=corpus, style=design.style),
        segment_id=[clip.pk for clip in new],
        staging=[json.dumps(each.staging) for each in like],
        **{name: [getattr(each, name) for each in like] for name in ("key", "duration", "size")},
    )
    known |= dict(zip((clip.pk for clip in new), made, strict=True))
    insert(Item(study=study), stimulus_id=[known[clip.pk] for clip in clips[len(first) :]])
    Study.objects.filter(pk=study.pk).update(
        selection=Selection(per_cell=None, most=stimuli).dump()
    )
    return Study.objects.get(pk=study.pk)


def _answers(design: Design, frame: pd.DataFrame, random: np.random.Generator) -> Iterator[str]:
    """With effects of the emotion, and noise by rater, clip and actor."""
    question, emotion = design.label_question, frame["intended"].to_numpy()
    assert question
    centres = {name: 2.2 + 1.3 * (emotion == at) for at, (name, _) in enumerate(question.items)}
    for cue in design.questions[1:]:
        centres[cue.key] = 3 + random.normal(0, 0.6, len(EMOTIONS))[emotion]
    scores = np.empty((len(frame), len(centres)), np.int8)
    for at, centre in enumerate(centres.values()):
        scores[:, at] = np.clip(np.round(centre + 0.7 * Crowd().noise(frame, random)), 1, 5)
    sure = cleaned(design.questions, dict.fromkeys(centres, 3))
    unsure = question.clean({f"{question.key}_dont_know": True})
    for row, draw in zip(scores, random.random(len(frame)), strict=True):
        given = sure | dict(zip(centres, row.tolist(), strict=True))
        yield json.dumps(given | unsure if draw < DOES_NOT_KNOW else given)


def _playback(count: int) -> Iterator[str]:
    draw = Random(0)
    kinds = [
        json.dumps({name: draw.randrange(9000 if "_ms" in name else 3) for name in EVIDENCE})
        for _ in range(9973)  # a prime, so that they fall differently on each rater
    ]
    return (kinds[at % len(kinds)] for at in range(count))


def filled_study(corpus: Corpus, stimuli: int, ratings: int) -> Study:
    """Every clip has as many valid ratings as any other. The raters left over are excluded."""
    assert stimuli % EACH == ratings % EACH == 0 and ratings >= stimuli
    panel, raters, random = ratings // stimuli, ratings // EACH, np.random.default_rng(0)
    study, now, draw = _drafted(corpus, stimuli, panel), timezone.now(), Random(0)
    designing.launch(study)
    design, pool, included = study.plan, study.pools.get(), panel * stimuli // EACH
    pool.quotas.update(taken=panel)
    stamp = connection.ops.adapt_datetimefield_value
    ends = [now - timedelta(seconds=30 * (raters - at)) for at in range(raters)]
    asked = design.demographics
    people = insert(
        Participant(
            study=study, pool=pool, state="finished", recruiter="open", withdraw_by=now.date()
        ),
        token=[each[:32] for each in digests(raters, f"raters of {study.pk}")],
        worker=[f"worker-{at}" for at in range(raters)],
        consented_at=[stamp(end - timedelta(minutes=20)) for end in ends],
        demographics=[json.dumps(cleaned(asked, at_random(asked, draw))) for _ in ends],
        exclusion=["Failed a check" * (at >= included) for at in range(raters)],
        seen_at=map(stamp, ends),
        finished_at=map(stamp, ends),
    )

    segment = "stimulus__segment"
    fields = ("pk", "stimulus", f"{segment}__recording__actor", f"{segment}__emotion__name")
    rows = list(study.items.order_by("pk").values_list(*fields))
    items = pd.DataFrame(rows, columns=["item", "clip", "actor", "intended"])
    items["intended"] = items["intended"].map(EMOTIONS.index)
    order = np.concatenate([random.permutation(stimuli) for _ in range(panel + 1)])[:ratings]
    rater, place = np.divmod(np.arange(ratings), EACH)
    frame = items.iloc[order].assign(rater=rater, place=place + 1)
    frame = frame.iloc[np.lexsort((rater, place, rater // AT_ONCE))]
    checked = (frame["place"] == EACH // 2).tolist()
    insert(
        Trial(),
        participant_id=[people[at] for at in frame["rater"]],
        item_id=frame["item"].tolist(),
        stimulus_id=frame["clip"].tolist(),
        position=frame["place"].tolist(),
        instructed=[2 if check else None for check in checked],
        passed=[
            at < included if c else None for at, c in zip(frame["rater"], checked, strict=True)
        ],
        answers=_answers(design, frame, random),
        playback=_playback(ratings),
        rated_at=(
            stamp(ends[at] - timedelta(minutes=EACH - place))
            for at, place in zip(frame["rater"], frame["place"], strict=True)
        ),
    )
    if connection.vendor == "postgresql":  # as its autovacuum would have by now
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
    return study
