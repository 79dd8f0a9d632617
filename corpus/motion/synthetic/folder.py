"""A whole made-up corpus, as a lab would bring it: a folder of files and a sheet of labels."""

import csv
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path

from corpus.motion.synthetic.style import EMOTIONS
from corpus.motion.synthetic.takes import ACTIONS, check, clip


def write_corpus(
    folder: Path,
    *,
    actors: int = 4,
    takes: int = 1,
    seed: int = 0,
    rate: float = 60,
    emotions: Sequence[str] = EMOTIONS,
    actions: Sequence[str] = ACTIONS,
    progress: Callable[[int, int], None] | None = None,
) -> int:
    """Write a BVH file for each actor, emotion, action and take, and labels.csv. Gives the count.

    `progress` hears how many files are done, and of how many. A clip does not depend on which
    others are asked for.
    """
    check(actions, emotions, rate, seed)
    cells = list(
        product(
            range(1, actors + 1),
            dict.fromkeys(emotions),
            dict.fromkeys(actions),
            range(1, takes + 1),
        )
    )
    folder.mkdir(parents=True, exist_ok=True)
    rows: list[tuple[str, str, str, str, int]] = []
    for actor, emotion, action, take in cells:
        name = f"synthetic-{actor:02}"
        file = f"{name}_{action}_{emotion}_{take}.bvh".replace(" ", "-")
        text = clip(action, emotion, actor=actor, take=take, seed=seed, rate=rate).bvh
        (folder / file).write_bytes(text.encode())
        rows.append((file, name, emotion, action, take))
        if progress:
            progress(len(rows), len(cells))
    with (folder / "labels.csv").open("w", newline="", encoding="utf-8") as sheet:
        csv.writer(sheet).writerows([("file", "actor", "emotion", "action", "take"), *rows])
    return len(rows)
