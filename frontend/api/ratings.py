"""A study's ratings, which have its own columns."""

from functools import cached_property
from typing import Any

import django_filters
from django.db.models import F
from rest_framework import serializers

from frontend.api.conventions import NewestFirst
from frontend.api.fields import Shown
from frontend.api.filtering import Filters, Flag, Number, Text, Time, Word
from frontend.api.resources import route
from frontend.api.tables import Tabled, table_routes
from frontend.lookup import found
from labs.tables import Table
from studies.models import Role, Study, Trial
from studies.ratings import VALID, answered
from studies.trial_table import trial_table

_SEGMENT = "stimulus__segment__"
_JOINED = {
    "pool": "participant__pool__name",
    "simulated": "participant__pool__simulated",
    "excluded": "participant__exclusion",
    "clip": "stimulus__segment",
    "actor": f"{_SEGMENT}recording__actor__code",
    "intended": f"{_SEGMENT}emotion__name",
    "action": f"{_SEGMENT}action__name",
    "check_passed": "passed",
    "synthetic": "stimulus__corpus__synthetic",
    "condition": "item__condition",
    "demographics": "participant__demographics",
}
_OWN = ("rater", "stimulus", "position", "role", "valid", "rated_at", "answers", "playback")


class RatingSerializer(Shown):
    """In a table, each key of the four objects is a column."""

    rater = serializers.IntegerField()
    pool = serializers.CharField()
    simulated = serializers.BooleanField()
    excluded = serializers.CharField(help_text="The reason. Empty if they are not.")
    stimulus = serializers.IntegerField()
    clip = serializers.IntegerField()
    actor = serializers.CharField()
    intended = serializers.CharField(allow_null=True)
    action = serializers.CharField(allow_null=True)
    position = serializers.IntegerField()
    role = serializers.ChoiceField(Role.values)
    check_passed = serializers.BooleanField(allow_null=True)
    valid = serializers.BooleanField(help_text="It counts in reports and releases.")
    rated_at = serializers.DateTimeField()
    synthetic = serializers.BooleanField()
    condition = serializers.DictField()
    answers = serializers.DictField()
    playback = serializers.DictField()
    demographics = serializers.DictField(allow_null=True)


class RatingFilters(Filters):
    include = django_filters.ChoiceFilter(
        choices=[("valid", "Ratings that count"), ("all", "Every answered trial")],
        method=lambda rows, _, value: rows if value == "all" else rows.filter(VALID),
        help_text="`valid` by default.",
    )
    simulated = Flag(_JOINED["simulated"], help_text="False by default: the two never mix.")
    rater = Number("participant")
    pool = Number("participant__pool")
    stimulus = Number()
    clip = Number(_JOINED["clip"])
    actor = Text(_JOINED["actor"])
    intended = Word(_JOINED["intended"])
    action = Word(_JOINED["action"])
    since = Time("rated_at", "gte", help_text="Rated at this time or later.")

    def __init__(self, data: Any = None, *arguments: Any, **options: Any) -> None:
        given = {"include": "valid", "simulated": "false", **(data.dict() if data else {})}
        super().__init__(given, *arguments, **options)


class ByRater(NewestFirst):
    # An index gives this order. For any other, each page would sort all of the study's ratings.
    ordering = ("-rater", "-position")


class Ratings(Tabled):
    pagination_class = ByRater
    model = Trial
    serializer_class = RatingSerializer
    filterset_class = RatingFilters

    @cached_property
    def study(self) -> Study:
        return found(self.request, Study, self.kwargs["pk"])

    def visible(self) -> Any:
        return answered(self.study)

    def paginate_queryset(self, queryset: Any) -> Any:
        joined = {name: F(lookup) for name, lookup in _JOINED.items()}
        return super().paginate_queryset(queryset.values(*_OWN, **joined))

    def table(self, rows: Any) -> Table:
        return trial_table(self.study, rows)


urls = [
    route("studies/<int:pk>/ratings/", Ratings, "ratings", get="list"),
    *table_routes("studies/<int:pk>/ratings", Ratings, "ratings"),
]
