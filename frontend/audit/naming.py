"""Which object an address means, and what the log may call it."""

import re
from dataclasses import dataclass
from functools import cache

from django.apps import apps
from django.db.models import Model

from labs.models import Lab, LabData

_PLURALS = {
    "corpus": "corpora",
    "stimulus": "stimuli",
    "analysis": "analyses",
    "study": "studies",
    "search": "searches",
    "music": "music",
    "membership": "members",
    "saved style": "styles",
}
_NOUNS = {"run": "report", "segment": "clip", "music": "piece of music", "saved style": "style"}
# The lab has chosen these names for others to read. Any other may be an actor's or a file's.
_NAMED_BY = {
    "lab": "name",
    "corpus": "name",
    "study": "title",
    "pool": "name",
    "actor": "code",
    "emotion": "name",
    "action": "name",
    "classifier": "name",
    "saved style": "name",
}


@dataclass(frozen=True)
class Subject:
    lab: int
    key: str  # such as "participant 7"
    name: str  # such as "participant 7 of study “Walks”"
    model: type[Model]
    pk: int

    def exists(self) -> bool:
        return self.model._base_manager.filter(pk=self.pk).exists()


@cache
def _models() -> dict[str, type[Model]]:
    owned = [model for model in apps.get_models() if issubclass(model, LabData | Lab)]
    kinds = {str(model._meta.verbose_name): model for model in owned}
    found = {_PLURALS.get(kind, f"{kind}s".replace(" ", "-")): m for kind, m in kinds.items()}
    return found | {"clips": kinds["segment"], "rating-sheets": kinds["job"]}


def words_of(route: str) -> list[str]:
    """The fixed words of a route: `studies/<int:pk>/trials.csv` has studies and trials."""
    fixed = re.sub(r"^api/v\d+/|<[^>]*>|\.\w+$", "", route)
    return [word for word in fixed.split("/") if word]


def addressed(plural: str, pk: int) -> Subject | None:
    model = _models().get(plural)
    row = model._base_manager.filter(pk=pk).first() if model else None
    return subject_of(row) if row else None


def _name(row: Model) -> str:
    kind = str(row._meta.verbose_name)
    noun = _NOUNS.get(kind, kind)
    if kind == "release":
        return f"release “{row}”"
    return f"{noun} “{getattr(row, _NAMED_BY[kind])}”" if kind in _NAMED_BY else f"{noun} {row.pk}"


def subject_of(row: Model) -> Subject:
    line = [row]
    for step in row.LAB.split("__") if isinstance(row, LabData) else ():
        line.append(getattr(line[-1], step))
    name, holders = _name(row), ("study", "corpus")
    if row._meta.model_name not in (*holders, "release"):
        holder = next((each for each in line if each._meta.model_name in holders), None)
        name += f" of {_name(holder)}" if holder else ""
    return Subject(line[-1].pk, f"{row._meta.verbose_name} {row.pk}", name, type(row), row.pk)
