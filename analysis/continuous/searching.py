"""Asking for a search of the raw takes, and turning what it proposes into clips."""

import re
from collections import Counter

from django.db import transaction
from django.db.models import QuerySet

from analysis.continuous import material
from analysis.models.sequences import Proposal, Search
from corpus.models import Corpus, Recording, Segment
from corpus.segments import Cut
from corpus.sheets import tidy
from labs import jobs
from labs.errors import InputError

MOST_ACTIONS = 200  # prescribed for one take
ADAPTATIONS = (
    "M0: as learnt from the labelled clips",
    "M1: centred on the raw takes as a whole",
    "M2: each actor's bias taken from their raw takes",
    "M3: also trained on other actors' raw takes",
)


def parse_order(corpus: Corpus, text: str) -> list[str]:
    """From names between commas, semicolons or line ends, in any letter case."""
    shown = material.labelled(corpus).order_by().values_list("action__name", flat=True).distinct()
    known = {name.casefold(): name for name in shown}
    names = [name for part in re.split("[,;\n]", text) if (name := tidy(part))]
    if len(names) > MOST_ACTIONS:
        raise InputError(f"an order has {MOST_ACTIONS} actions at most")
    for name in names:
        if name.casefold() not in known:
            there = ", ".join(sorted(known.values())) or "none"
            raise InputError(f"no clip shows the action '{name}'; there are: {there}")
    return [known[name.casefold()] for name in names]


@transaction.atomic
def start(corpus: Corpus, order: str = "", count: int | None = None, adaptation: int = 0) -> Search:
    if not material.labelled(corpus).exists():
        raise InputError("label a few clips with their actions first")
    names = parse_order(corpus, order)
    if names and count not in (None, len(names)):
        raise InputError(f"the order has {len(names)} actions, not {count}")
    search = corpus.searches.create(order=names, count=count, adaptation=adaptation)
    title = f"Find the actions in {corpus}"
    search.job = jobs.enqueue(corpus.lab, "sequences", title, search=search.pk)
    search.save(update_fields=["job"])
    return search


def proposals(corpus: Corpus) -> QuerySet[Proposal]:
    """Without the takes of actors who have withdrawn."""
    return Proposal.objects.filter(recording__in=Segment.objects.clips(corpus).values("recording"))


def cuts(recording: Recording) -> list[Cut]:
    """For the segment editor. The votes stay out: a clip's emotion is what the actor intended."""
    proposal = Proposal.objects.filter(recording=recording).first()
    if not (proposal and proposal.segments):
        raise InputError("no actions have been found in this recording: see the Sequences tab")
    counts: Counter[str] = Counter()
    found = []
    for each in proposal.segments:
        counts[each["label"]] += 1
        labels = {"action": each["label"], "take": str(counts[each["label"]])}
        found.append(Cut(each["start"], each["end"], labels))
    return found
