"""What a participant's requests read, in one query each."""

import json
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

from django.db.models import BooleanField, CharField, ExpressionWrapper, IntegerField, Q, TextField
from django.db.models.functions import Cast

from corpus.models import Corpus
from labs.statements import Slot, Statement
from studies.design import Design
from studies.design.conditions import Condition
from studies.models import Participant, Pool, Stimulus, Study, Trial
from studies.running.choosing import SHOWN

_LAST = 2**15 - 1  # that its column holds
_OWN = Q(participant__token=Slot("token", CharField))
_RATED = Q(rated_at__isnull=False)
_whether = partial(ExpressionWrapper, output_field=BooleanField())
_TRIALS = Statement(
    lambda: (
        Trial.objects.filter(_OWN)
        .order_by("position")
        .values_list(
            *("position", "role", "instructed", Cast("item__condition", TextField())),
            *("stimulus__segment__action__name", _whether(_RATED), _whether(SHOWN), "pk"),
            *("item", "participant", "participant__pool__code"),
        )
    )
)
_VIDEO = Statement(
    lambda: Trial.objects.filter(_OWN, SHOWN, position=Slot("position", IntegerField)).values_list(
        "stimulus__key", "stimulus__corpus__lab"
    )
)

_POOL = Statement(
    lambda: Pool.objects.filter(code=Slot("code", CharField)).select_related("study__corpus")
)
_PARTICIPANT = Statement(
    lambda: Participant.objects.filter(token=Slot("token", CharField)).select_related(
        "pool__study__corpus"
    )
)


class Showing(NamedTuple):
    """All that a page may know of a trial."""

    position: int
    role: str
    instructed: int | None
    condition: Condition
    action: str | None
    rated: bool


@lru_cache(maxsize=256)
def _condition(text: str) -> Condition:
    return dict(json.loads(text))


@lru_cache(maxsize=256)
def _design(pool_code: str) -> Design:
    """A design never changes under a pool that has participants: see `designing.revise`."""
    return Study.objects.get(pools__code=pool_code).plan


@dataclass(frozen=True)
class Sitting:
    participant: Participant  # its other fields load when they are asked for
    trials: dict[int, Showing]  # by position, less those of actors who took back their consent
    _keys: dict[int, tuple[Any, ...]]

    def trial(self, position: int) -> Trial | None:
        if position not in self._keys:
            return None
        return Trial.from_db(
            "default", ["id", "item_id", "role", "instructed"], self._keys[position]
        )


def pool_at(code: str) -> Pool | None:
    return next(iter(_POOL.objects(code=code)), None)


def participant_with(token: str) -> Participant | None:
    return next(iter(_PARTICIPANT.objects(token=token)), None)


def sitting_of(token: str) -> Sitting | None:
    """None if the token is unknown, or its owner has no trials, as after withdrawing."""
    rows = _TRIALS.rows(token=token)
    if not rows:
        return None
    *_, owner, pool = rows[0]
    participant = Participant.from_db("default", ["id"], [owner])
    participant.plan = _design(pool)
    trials = {
        position: Showing(position, role, instructed, _condition(condition), action, bool(rated))
        for position, role, instructed, condition, action, rated, shown, *_ in rows
        if shown
    }
    return Sitting(participant, trials, {row[0]: (*row[7:9], row[1], row[2]) for row in rows})


def video_of(token: str, position: int) -> str | None:
    """The name of a trial's stored file."""
    for key, lab in _VIDEO.rows(token=token, position=min(position, _LAST)):
        return Stimulus(key=key, corpus=Corpus(lab_id=lab)).file_name
    return None
