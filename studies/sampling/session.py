"""The order of one rater's trials."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random


@dataclass(frozen=True)
class Step:
    item: int
    role: str
    instructed: int | None = None  # the point that an instructed-response check asks for


def plan_session(
    rated: Sequence[int], extras: Sequence[Step], repeats: int, checks: int, random: Random
) -> list[Step]:
    """Practice first, then everything else at random, each repeat well after its first showing."""
    steps = [Step(item, "rating") for item in rated]
    for place in random.sample(range(len(steps)), min(checks, len(steps))):
        steps[place] = replace(steps[place], instructed=random.randint(1, 5))
    steps += [step for step in extras if step.role != "practice"]
    random.shuffle(steps)
    ratings = [step for step in steps if step.role == "rating"]
    early = ratings[: max(repeats, len(ratings) // 2)]
    for step in random.sample(early, min(repeats, len(early))):
        earliest = min(steps.index(step) + 3, len(steps))
        steps.insert(random.randint(earliest, len(steps)), Step(step.item, "repeat"))
    return [step for step in extras if step.role == "practice"] + steps
