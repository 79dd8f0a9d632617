"""The search's job: learn the actions, cut every raw take, and vote on its emotion."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial

import numpy as np
from django.db import transaction

from analysis import runs
from analysis.continuous import material
from analysis.continuous.phases import template_of
from analysis.features.channels import Channels, channels
from analysis.features.sets import SETS
from analysis.learning.scoring import Floats
from analysis.models import Run
from analysis.models.sequences import Proposal, Search
from analysis.reports import sequences as reporting
from analysis.reports.model import Report, made_up_notice
from analysis.sequences import adaptation, alignment
from analysis.sequences.actions import Repertoire, learn
from analysis.sequences.bootstrapping import bootstrap
from analysis.sequences.observations import REGIONS, observe
from analysis.sequences.parsing import parse
from corpus.models import Action, Corpus, Recording, Segment
from corpus.motion.model import Motion
from corpus.motion.segmentation import Span
from labs.errors import InputError
from labs.working import Work

_WEAK_TAKES, _VOTING_CLIPS, _EXPLORED_CLIPS = 20, 1500, 40  # at most; the clips of each action


def actions_in(
    corpus: Corpus, motion: Motion, order: Sequence[str] = (), count: int | None = None
) -> list[Span]:
    """In one motion, as the corpus's clips teach them today."""
    repertoire = learn(material.examples(corpus), material.either_hand(corpus))
    return _within(parse(repertoire, observe(motion), order, count), motion.duration)


def _within(spans: list[Span], seconds: float) -> list[Span]:
    return [Span(span.start, min(span.end, seconds), span.label) for span in spans]


def search_job(work: Work, search: int) -> None:
    if not (asked := Search.objects.filter(pk=search, run=None).first()):
        return
    corpus, takes = asked.corpus, list(material.raw_takes(asked.corpus))
    clips, hands = material.by_action(corpus), material.either_hand(corpus)
    total = len(takes) + len(clips) + 2
    tick = partial(work.progress, 0, total)
    weak = [observe(take.motion()) for take in takes[:_WEAK_TAKES]] if asked.order else []
    repertoire, rounds = bootstrap(material.examples(corpus, tick), weak, asked.order, hands, tick)
    proposals = []
    for done, take in enumerate(takes, 1):
        work.progress(done, total)
        proposals.append(_propose(repertoire, take, asked))
    emotions = list(corpus.emotions.order_by("name").values_list("name", flat=True))
    wholes = Segment.objects.filter(recording__corpus=corpus, whole=True)
    intended = dict(wholes.values_list("recording", "emotion__name"))
    truth = [emotions.index(e) if (e := intended[take.pk]) else -1 for take in takes]
    votes = np.zeros((4, len(takes), len(emotions)))
    for done, action in enumerate(corpus.actions.filter(name__in=clips), len(takes) + 1):
        tick = partial(work.progress, done, total)
        votes += _vote(action, clips[action.name], proposals, truth, emotions, asked, tick)

    explored = {name: material.spread_over(each, _EXPLORED_CLIPS) for name, each in clips.items()}
    seen = {
        name: [_explored(clip, name in hands) for clip in each] for name, each in explored.items()
    }
    count = sum(len(proposal.segments) for proposal in proposals)
    sections = [
        reporting.models(repertoire, len(takes), count),
        reporting.bootstrapping(rounds),
        reporting.adaptation(votes, np.array(truth, np.intp), asked.adaptation),
        reporting.strokes({name: [clip.channels for clip in each] for name, each in seen.items()}),
        reporting.windows([clip for each in seen.values() for clip in each]),
    ]
    summary = {"takes": len(takes), "segments": count}
    notice = made_up_notice(corpus.synthetic, False)
    report = Report("Actions in raw takes", [s for s in sections if s], summary, notice)
    read = [
        (c.recording.digest, c.start, c.stop, name, str(c.emotion))
        for name, each in clips.items()
        for c in each
    ]
    settings = {
        "order": ", ".join(asked.order) or "open",
        "count": asked.count or "open",
        "adaptation": f"M{asked.adaptation}",
        "either_hand": ", ".join(hands) or "none",
        "features": f"bernhardt {SETS['bernhardt'].version}",
    }
    inputs = runs.digest_of([read, [take.digest for take in takes]])
    run = runs.store(Run(corpus=corpus, kind="sequences", settings=settings, inputs=inputs), report)
    with transaction.atomic():
        present = set(corpus.recordings.values_list("pk", flat=True))
        Proposal.objects.filter(recording__in=takes).delete()
        Proposal.objects.bulk_create(p for p in proposals if p.recording_id in present)
        Search.objects.filter(pk=search).update(run=run)


def _explored(clip: Segment, either: bool) -> reporting.Explored:
    found = channels(material.one_handed(clip.motion(), either))
    return reporting.Explored(found, str(clip.emotion or ""), str(clip.recording.actor_id))


def _propose(repertoire: Repertoire, take: Recording, asked: Search) -> Proposal:
    def listed(spans: list[Span]) -> list[dict[str, object]]:
        return [asdict(span) for span in _within(spans, take.duration)]

    try:
        seen = observe(take.motion())
        segments = listed(parse(repertoire, seen, asked.order, asked.count))
    except InputError as error:
        return Proposal(recording=take, problem=str(error))
    lanes = {region: listed(parse(repertoire, seen, region=region)) for region in REGIONS}
    return Proposal(recording=take, segments=segments, lanes=lanes)


def _describer(action: Action) -> Callable[[Motion], Floats]:
    """The primitives are the action's marked phases or, without any, its strokes of energy."""
    master = action.masters.exclude(phases=[]).first()
    template = template_of(master) if master else None

    def edges(motion: Motion, found: Channels) -> list[int]:
        if not (master and template):
            return found.thirds()
        shares = alignment.carried(template.warp(observe(motion)), [at for at, _ in master.phases])
        return [round(share * len(found.values)) for share in shares]

    def describe(motion: Motion) -> Floats:
        motion = material.one_handed(motion, action.either_hand)
        found = channels(motion)
        return found.row(edges(motion, found))

    return describe


def _vote(
    action: Action,
    clips: list[Segment],
    proposals: list[Proposal],
    truth: list[int],
    emotions: list[str],
    asked: Search,
    tick: Callable[[], None],
) -> Floats:
    """Writes the votes into this action's segments, and returns (levels, takes, emotions)."""
    totals, describe = np.zeros((4, len(proposals), len(emotions))), _describer(action)
    found = [
        (at, proposal.recording, each)
        for at, proposal in enumerate(proposals)
        for each in proposal.segments
        if each["label"] == action.name
    ]
    if not found or len({clip.emotion_id for clip in clips} - {None}) < 2:
        return totals

    def sample(rows: list[tuple[Recording, int, int, int]]) -> adaptation.Sample:
        table = []
        for recording, start, stop, _ in rows:
            tick()
            table.append(describe(recording.motion(start, max(stop, start + 1))))
        people, labels = np.array([(row[0].actor_id, row[3]) for row in rows]).T
        return adaptation.Sample(np.array(table), people, labels)

    isolated = [
        (c.recording, c.start, c.stop, emotions.index(c.emotion.name) if c.emotion else -1)
        for c in material.spread_over(clips, _VOTING_CLIPS)
    ]
    cut = [(r, int(s["start"] * r.rate), int(s["end"] * r.rate), truth[at]) for at, r, s in found]
    cast = adaptation.votes(sample(isolated), sample(cut), len(emotions))
    for row, (at, _, segment) in enumerate(found):
        segment["votes"] = cast[asked.adaptation, row].round(2).tolist()
        proposals[at].emotions = emotions
        totals[:, at] += cast[:, row]
    return totals
