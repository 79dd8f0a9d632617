"""Run sheets: what each actor is asked for, in an order drawn from a seed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from random import Random
from typing import Any

from django.db import transaction

from corpus.models import Action, Actor, Consent, Corpus, Emotion
from corpus.models.studio import Cue, Music, RunSheet
from corpus.studio.material import text_of
from labs.errors import InputError

MAX_STEPS = 5000
SEQUENCE = "continuous sequence"
COLUMNS = {
    "scenarios": ("emotion", "scenario", "action", "times", "definition", "story", "instruction"),
    "music": ("emotion", "piece", "seconds"),
}

Step = dict[str, Any]


@dataclass(frozen=True)
class ScenarioPlan:
    """The defaults are those of Fourati 7.1."""

    seed: int
    scenarios: int = 3  # of each emotion; one more, if there is one, is the spare
    repetitions: int = 4
    sequences: int = 2  # how many of an emotion's scenarios end with all the actions in one go


@dataclass(frozen=True)
class MusicPlan:
    """The lengths are those of Bernhardt 3.3, and every actor got the same script (3.2)."""

    seed: int
    rounds: int = 2  # how often each piece is played
    shortest: int = 30  # seconds
    longest: int = 50
    fade: int = 3
    same_order: bool = True


def _shuffled(items: Sequence[Any], random: Random) -> list[Any]:
    return random.sample(items, len(items))


def _scenario_steps(
    stories: dict[Emotion, list[Step]], actions: list[Step], plan: ScenarioPlan, random: Random
) -> Iterator[Step]:
    for emotion in _shuffled(list(stories), random):
        drawn = _shuffled(stories[emotion], random) or [{"scenario": "", "story": ""}]
        spare = drawn[plan.scenarios] if len(drawn) > plan.scenarios else None
        for place, story in enumerate(drawn[: plan.scenarios]):
            block = {"emotion": emotion.name, "definition": emotion.definition, **story}
            block |= {"emotion_id": emotion.pk, "spare": spare}
            order = _shuffled(actions, random)
            for action in order or [{"action": "", "instruction": ""}]:
                yield {**block, **action, "times": plan.repetitions}
            if place < plan.sequences and len(order) > 1:
                chain = ", ".join(action["action"] for action in order)
                yield {
                    **block,
                    "action": SEQUENCE,
                    "instruction": f"Once each: {chain}.",
                    "times": 1,
                }


def _music_steps(pieces: list[Music], plan: MusicPlan, random: Random) -> Iterator[Step]:
    """No emotion follows itself, unless it has so many pieces that it must."""
    last = None
    for _ in range(plan.rounds):
        left = _shuffled(pieces, random)
        while left:
            commonest, count = Counter(each.emotion for each in left).most_common(1)[0]
            fresh = [each for each in left if each.emotion != last] or left
            pressing = [each for each in fresh if each.emotion == commonest]
            piece = (pressing if pressing and 2 * count > len(left) else fresh)[0]
            left.remove(piece)
            last = piece.emotion
            yield {
                "emotion": last.name,
                "emotion_id": last.pk,
                "music": piece.pk,
                "piece": piece.name,
                "from": piece.start,
                "seconds": random.randint(plan.shortest, plan.longest),
            }


def _random(seed: int, actor: Actor | None) -> Random:
    return Random(f"{seed}/{actor.name.casefold() if actor else ''}")


def _require(actors: Sequence[Actor], most_steps: int) -> None:
    if any(actor.consent == Consent.WITHDRAWN for actor in actors):
        raise InputError("An actor who has withdrawn gets no run sheet.")
    if most_steps > MAX_STEPS:
        raise InputError(f"A run sheet may have {MAX_STEPS:,} steps at most. Ask for fewer.")


def _by_name(rows: Sequence[Any]) -> list[Any]:
    """Databases sort text in different ways, and a seed must give one order on them all."""
    return sorted(rows, key=lambda row: (row.name, row.pk))


@transaction.atomic
def draw_scenario_sheets(
    corpus: Corpus,
    actors: Sequence[Actor],
    emotions: Sequence[Emotion],
    actions: Sequence[Action],
    plan: ScenarioPlan,
) -> list[RunSheet]:
    """Emotions, their scenarios, and the actions in each, are shuffled for each actor."""
    stories = {
        emotion: [
            {"scenario": scenario.name, "scenario_id": scenario.pk, "story": scenario.text}
            for scenario in _by_name(list(emotion.scenarios.all()))
        ]
        for emotion in _by_name(emotions)
    }
    asked = [
        {"action": action.name, "action_id": action.pk, "instruction": text_of(action)}
        for action in _by_name(actions)
    ]
    blocks = sum(min(plan.scenarios, len(each) or 1) for each in stories.values())
    _require(actors, blocks * (len(asked) + 1))
    return [
        corpus.run_sheets.create(
            actor=actor,
            kind=RunSheet.Kind.SCENARIOS,
            plan=asdict(plan),
            steps=list(_scenario_steps(stories, asked, plan, _random(plan.seed, actor))),
        )
        for actor in actors
    ]


@transaction.atomic
def draw_music_sheets(
    corpus: Corpus, actors: Sequence[Actor], pieces: Sequence[Music], plan: MusicPlan
) -> list[RunSheet]:
    if not plan.fade < plan.shortest <= plan.longest:
        raise InputError(
            "The shortest cue must outlast the fade, and be no longer than the longest."
        )
    _require(actors, len(pieces) * plan.rounds)
    sheets = []
    for actor in actors:
        random = _random(plan.seed, None if plan.same_order else actor)
        steps = list(_music_steps(_by_name(pieces), plan, random))
        sheet = corpus.run_sheets.create(
            actor=actor, kind=RunSheet.Kind.MUSIC, plan=asdict(plan), steps=steps
        )
        sheet.music.set(pieces)
        sheets.append(sheet)
    return sheets


def sheet_table(sheet: RunSheet) -> tuple[list[str], list[list[object]]]:
    columns = COLUMNS[sheet.kind]
    rows = [
        [number, sheet.actor.name, *(step[column] for column in columns), sheet.plan["seed"]]
        for number, step in enumerate(sheet.steps, 1)
    ]
    return ["step", "actor", *columns, "seed"], rows


@transaction.atomic
def remove_sheet(sheet: RunSheet) -> None:
    if Cue.objects.filter(log__sheet=sheet).exists():
        raise InputError("Cues were logged with this run sheet. Delete its logs first.")
    sheet.delete()
