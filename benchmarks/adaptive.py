"""The adaptive stopping rule on CREMA-D's real face votes.

The rule's one constant was set on the even-numbered actors, so only the others are scored.
"""

import csv
from random import Random
from statistics import fmean

from benchmarks import realdata
from studies.sampling.stopping import ratings_wanted

FIRST = 3
REPLAYS = 40  # orders of each clip's votes
PANEL, FIXED = 32, 24


def _stop(votes: list[int], options: int, random: Random) -> tuple[int, int]:
    """The label when the rule stops, and how many of the votes it took."""
    counts, given = [0] * options, 0
    while (wanted := ratings_wanted(counts, given, FIRST, len(votes))) > given:
        for vote in votes[given:wanted]:
            counts[vote] += 1
        given = wanted
    return _leader(counts, random), given


def _leader(counts: list[int], random: Random) -> int:
    return random.choice([option for option, count in enumerate(counts) if count == max(counts)])


def run() -> dict[str, float]:
    with (realdata.unpacked("ratings") / "cremad-face-votes.csv").open() as file:
        _, *rows = csv.reader(file)
    clips = [list(map(int, row[2:])) for row in rows if int(row[0].split("_")[0]) % 2]
    untied = [counts for counts in clips if counts.count(max(counts)) == 1]
    random = Random(0)
    replayed, used, adaptive, fixed, taken = [], 0, [], [], []
    for counts in untied * REPLAYS:
        label, options = counts.index(max(counts)), range(len(counts))
        found, given = _stop(
            random.sample(options, sum(counts), counts=counts), len(counts), random
        )
        replayed.append(found == label)
        used += given
        drawn = random.choices(options, counts, k=PANEL)
        found, given = _stop(drawn, len(counts), random)
        adaptive.append(found == label)
        taken.append(given)
        fixed.append(_leader([drawn[:FIXED].count(each) for each in options], random) == label)
    matched = fmean(adaptive) >= fmean(fixed)
    return {
        "clips": len(untied),
        "replay_agreement": round(fmean(replayed), 4),
        "replay_share": round(used / (REPLAYS * sum(map(sum, untied))), 4),
        "accuracy_adaptive": round(fmean(adaptive), 4),
        "accuracy_24": round(fmean(fixed), 4),
        "ratings_to_match_24": round(fmean(taken), 2) if matched else float(FIXED),
    }
