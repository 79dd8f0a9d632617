"""The people who rate: excluding their ratings, and deciding about their pay."""

from decimal import Decimal
from typing import Any

from django.db.models import Q
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from frontend.api.fields import Address, Given, PrivateText, texts
from frontend.api.filtering import Filters, Flag, Holds, Naming
from frontend.api.resources import route
from frontend.api.tables import Tabled, table_routes
from frontend.lookup import user_of
from studies.models import Participant
from studies.running import payment, quality


class ParticipantSerializer(serializers.ModelSerializer[Participant]):
    """`id` is the `rater` of their ratings."""

    url = Address("participant")
    simulated = serializers.BooleanField(source="pool.simulated")
    flags = texts()
    demographics = serializers.DictField(allow_null=True)
    worker = PrivateText()
    submission = PrivateText()
    completion_code = PrivateText()

    class Meta:
        model = Participant
        fields = (
            *("id", "url", "study", "pool", "simulated", "state", "consented_at", "finished_at"),
            *("withdraw_by", "demographics", "failed_checks", "flags", "exclusion"),
            *("worker", "submission", "completion_code"),
            *("withheld", "approval", "bonus", "bonus_payout"),
        )


class ParticipantFilters(Filters):
    simulated = Flag("pool__simulated")
    excluded = Holds(~Q(exclusion=""))
    flagged = Holds(~Q(flags=[]) | Q(failed_checks__gt=0))
    worker = Naming()
    completion_code = Naming(lookup_expr="iexact")

    class Meta:
        model = Participant
        fields = ("study", "pool", "state")


class ExclusionSerializer(Given):
    reason = serializers.CharField(max_length=300)


class PaymentSerializer(Given):
    withheld = serializers.BooleanField(required=False, help_text="Leave them out of approvals.")
    bonus = serializers.DecimalField(
        8, 2, min_value=Decimal(0), required=False, help_text="In pounds or dollars."
    )


class Participants(Tabled):
    model = Participant
    serializer_class = ParticipantSerializer
    filterset_class = ParticipantFilters

    def refined(self, rows: Any) -> Any:
        return rows.select_related("pool")

    @extend_schema(request=PaymentSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Decide about their pay, which has no bearing on their ratings."""
        participant = self.get_object()
        before = {"withheld": participant.withheld, "bonus": participant.bonus}
        payment.set_payment(participant, **before | self.given(PaymentSerializer))
        return self.shown(pk)

    @extend_schema(request=ExclusionSerializer)
    def exclude(self, request: Request, pk: int) -> Response:
        """Leave their ratings out, and offer their clips to new raters. They are still paid."""
        participant, given = self.get_object(), self.given(ExclusionSerializer)
        quality.exclude(participant, given["reason"], user_of(request).email)
        return self.shown(pk)

    @extend_schema(request=None)
    def reinstate(self, request: Request, pk: int) -> Response:
        """Count their ratings again. Clips that others have rated since end above the target."""
        quality.reinstate(self.get_object(), user_of(request).email)
        return self.shown(pk)


_ONE = "participants/<int:pk>/"

urls = [
    route("participants/", Participants, "participants", get="list"),
    *table_routes("participants", Participants, "participants"),
    route(_ONE, Participants, "participant", get="retrieve", patch="partial_update"),
    route(f"{_ONE}exclude/", Participants, "exclude", post="exclude"),
    route(f"{_ONE}reinstate/", Participants, "reinstate", post="reinstate"),
]
