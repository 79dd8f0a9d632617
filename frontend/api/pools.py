"""Recruiting: pools, their links and progress, invitations and payment files."""

from typing import Any

from django.http import HttpResponseBase
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import (
    extend_schema,
    extend_schema_field,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from frontend.api.fields import Address, Given, Id, PrivateObject, PrivateText, Shown
from frontend.api.resources import NAMING, Resource, blaming, route
from frontend.console.studies.pools import invitations_of, link_of
from frontend.downloads import attachment
from labs.errors import InputError
from studies import designing
from studies.models import Payout, Pool, Study
from studies.recruiters import RECRUITERS, invitations
from studies.running import monitor, payment

_CSV = extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})


def _settings_schema(name: str) -> dict[str, Any]:
    return RECRUITERS[name].model_json_schema() | {"title": name, "required": []}


@extend_schema_field({"anyOf": list(map(_settings_schema, RECRUITERS))})
class RecruiterSettings(serializers.DictField):
    pass


class Link(PrivateText):
    def to_representation(self, value: Pool) -> Any:
        return None if self.hidden else link_of(self.context["request"], value)


class PoolSerializer(serializers.ModelSerializer[Pool]):
    url = Address("pool")
    link = Link(source="*", help_text="To hand out. Empty for invitations and simulated raters.")
    settings = PrivateObject()

    class Meta:
        model = Pool
        fields = ("id", "url", "study", "name", "recruiter", "simulated", "link", "settings")


class PoolChangesSerializer(Given):
    settings = RecruiterSettings(default=dict)


class NewPoolSerializer(PoolChangesSerializer):
    study = Id()
    name = serializers.CharField(max_length=100, help_text="It is a column in the data.")
    recruiter = serializers.ChoiceField(list(RECRUITERS), default="open")


class InvitingSerializer(Given):
    count = serializers.IntegerField(min_value=1, max_value=invitations.MAX_AT_ONCE)


class CellSerializer(Shown):
    actor = serializers.CharField()
    action = serializers.CharField()
    emotion = serializers.CharField()
    valid = serializers.IntegerField()
    wanted = serializers.IntegerField()


def _counts(about: str) -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(), help_text=about)


class MonitorSerializer(Shown):
    valid = serializers.IntegerField(help_text="Ratings that count.")
    wanted = serializers.IntegerField()
    funnel = _counts("People at each step, from `opened_the_link` to `finished_and_counted`.")
    coverage = CellSerializer(many=True)
    median_seconds = serializers.FloatField(allow_null=True, help_text="Of the latest trials.")
    faults = _counts("Of the latest trials, those with each kind of playback fault.")
    due = _counts("People whom the next payout of each kind would list.")


def _checked(recruiter: str, settings: dict[str, Any]) -> dict[str, Any]:
    with blaming("settings"):
        return RECRUITERS[recruiter].load(settings).dump()


class Pools(Resource):
    model = Pool
    serializer_class = PoolSerializer
    filterset_fields = ("study", "simulated")

    @extend_schema(request=NewPoolSerializer, responses={201: PoolSerializer})
    def create(self, request: Request) -> Response:
        """Add a source of raters. It rates every clip to the full target, beside the others."""
        given = self.given(NewPoolSerializer)
        given["study"] = self.named(Study, "study", given["study"])
        given["settings"] = _checked(given["recruiter"], given["settings"])
        return self.shown(designing.add_pool(Pool(**given)).pk, 201)

    @extend_schema(request=PoolChangesSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Change some of its recruiter's settings."""
        pool, given = self.get_object(), self.given(PoolChangesSerializer)
        pool.settings = _checked(pool.recruiter, pool.settings | given["settings"])
        pool.save(update_fields=["settings"])
        return self.shown(pk)

    def destroy(self, request: Request, pk: int) -> Response:
        """Remove one that has no participants."""
        designing.remove_pool(self.get_object())
        return Response(status=204)

    @extend_schema(responses=MonitorSerializer)
    def monitor(self, request: Request, pk: int) -> Response:
        """How it is getting on."""
        pool = self.get_object()
        coverage, timing = monitor.coverage(pool), monitor.timing(pool)
        state = {
            **vars(coverage.total),
            "funnel": {slugify(k).replace("-", "_"): n for k, n in monitor.funnel(pool).items()},
            "coverage": [
                {"actor": actor, "action": action, "emotion": emotion, **vars(cell)}
                for actor, action, cells in coverage.rows
                for emotion, cell in zip(coverage.emotions, cells, strict=True)
            ],
            "median_seconds": timing["median"],
            "faults": timing["faults"],
            "due": {kind: payment.due(pool, kind).count() for kind in Payout.Kind.values},
        }
        return Response(MonitorSerializer(state).data)

    @extend_schema(request=InvitingSerializer, responses={204: None})
    def invite(self, request: Request, pk: int) -> Response:
        """Make links that each admit one person. `invitations.csv` lists them."""
        pool, given = self.get_object(), self.given(InvitingSerializer)
        if pool.recruiter != "invitations":
            raise InputError("Only a pool with the recruiter 'invitations' has invitations.")
        invitations.invite(pool, given["count"])
        return Response(status=204)

    @_CSV
    def invitations(self, request: Request, pk: int) -> HttpResponseBase:
        """Each `link`, and whether it was `used`."""
        return invitations_of(request, self.get_object())


class PayoutSerializer(serializers.ModelSerializer[Payout]):
    file = Address("payout-file")

    class Meta:
        model = Payout
        fields = ("id", "pool", "kind", "size", "created_at", "file")


class NewPayoutSerializer(Given):
    pool = Id()
    kind = serializers.ChoiceField(Payout.Kind.values)


class Payouts(Resource):
    model = Payout
    serializer_class = PayoutSerializer
    filterset_fields = ("pool", "kind")

    @extend_schema(request=NewPayoutSerializer, responses={201: PayoutSerializer})
    def create(self, request: Request) -> Response:
        """Record a file of those who are due. No later one lists them again."""
        given = self.given(NewPayoutSerializer)
        pool = self.named(Pool, "pool", given["pool"])
        return self.shown(payment.pay_out(pool, Payout.Kind(given["kind"])).pk, 201)

    @_CSV
    def file(self, request: Request, pk: int) -> HttpResponseBase:
        """In Prolific's form, with no header."""
        payout = self.get_object()
        return attachment(f"{payout.kind}-{payout.pk}.csv", payment.payout_text(payout))


_ONE = {"get": "retrieve", "patch": "partial_update", "delete": "destroy"}

urls = [
    route("pools/", Pools, "pools", get="list", post="create"),
    route("pools/<int:pk>/", Pools, "pool", None, **_ONE),
    route("pools/<int:pk>/monitor/", Pools, "monitor", get="monitor"),
    route("pools/<int:pk>/invitations/", Pools, "invite", post="invite"),
    route("pools/<int:pk>/invitations.csv", Pools, "invitations", NAMING, get="invitations"),
    route("payouts/", Payouts, "payouts", get="list", post="create"),
    route("payouts/<int:pk>/file.csv", Payouts, "payout-file", NAMING, get="file"),
]
