"""The terms of access to releases, applying for it, grants and the download log."""

from typing import Any

import django_filters
from django.db.models import Q, QuerySet
from django.db.transaction import atomic
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from rest_framework.viewsets import ReadOnlyModelViewSet

from analysis.models import Release, sharing
from analysis.models.sharing import Access, AccessRequest, Download, Grant, Signature
from analysis.sharing import granting, rule
from analysis.sharing.terms import set_terms, terms_of
from frontend.api.fields import Given, Shown
from frontend.api.filtering import Filters, Holds, Number, Text, Time, Word
from frontend.catalogue.notices import tell_applicant, tell_lab
from frontend.lookup import found, user_of
from labs.access import visible
from studies.models import Study


def _valid(kind: type[Given], request: Request) -> dict[str, Any]:
    # A form would turn a missing flag into false.
    given = request.data.dict() if hasattr(request.data, "dict") else request.data
    asked = kind(data=given)
    asked.is_valid(raise_exception=True)
    return dict(asked.validated_data)


class TermsSerializer(Given):
    access = serializers.ChoiceField(Access.choices, required=False)
    agreement = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=sharing.MAX_AGREEMENT,
        help_text="Markdown. If it changes, everyone signs again.",
    )
    grant_days = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=1,
        max_value=sharing.MAX_DAYS,
        help_text="How long a new grant lasts. Null for no end.",
    )
    public_samples = serializers.BooleanField(
        required=False, help_text="Whether people without access see the sample stimuli."
    )


class Terms(APIView):
    """The terms on which all versions of a study's release are shared."""

    @extend_schema(responses=TermsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        terms: Any = terms_of(found(request, Study, pk))
        return Response(TermsSerializer(terms).data)

    @extend_schema(request=TermsSerializer, responses=TermsSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        set_terms(found(request, Study, pk), **_valid(TermsSerializer, request))
        return self.get(request, pk)


class ApplicationSerializer(Given):
    name = serializers.CharField(max_length=200)
    affiliation = serializers.CharField(max_length=200)
    purpose = serializers.CharField(
        required=False, max_length=sharing.MAX_PURPOSE, help_text="Needed if `must_ask`."
    )
    agreement_sha256 = serializers.CharField(
        required=False, max_length=64, help_text="Needed if `must_sign`. Sending it signs."
    )


class StandingSerializer(Shown):
    access = serializers.ChoiceField(Access.choices)
    allowed = serializers.BooleanField()
    agreement = serializers.CharField()
    agreement_sha256 = serializers.CharField()
    must_sign = serializers.BooleanField()
    must_ask = serializers.BooleanField()
    waiting = serializers.BooleanField(help_text="For the lab's decision.")
    reply = serializers.CharField(help_text="The lab's, to your last request.")
    revoked = serializers.BooleanField()
    expires_at = serializers.DateTimeField(allow_null=True)


class Applying(APIView):
    def _release(self, pk: int) -> Release:
        return get_object_or_404(rule.releases_for(user_of(self.request)), pk=pk)

    @extend_schema(responses=StandingSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Where you stand with this release's terms, and the agreement to read."""
        release = self._release(pk)
        terms, allowed = terms_of(release.study), rule.is_allowed(release)
        standing = granting.standing_of(terms, user_of(request))
        facts = {
            "access": terms.access,
            "allowed": allowed,
            "agreement": terms.agreement if terms.restricted else "",
            "agreement_sha256": terms.agreement_sha256 if terms.restricted else "",
            "must_sign": standing.must_sign and not allowed,
            "must_ask": standing.must_ask and not allowed,
            "waiting": standing.waiting,
            "reply": standing.request.reply if standing.request else "",
            "revoked": standing.revoked,
            "expires_at": standing.grant and standing.grant.expires_at,
        }
        return Response(StandingSerializer(facts).data)

    @extend_schema(request=ApplicationSerializer, responses=StandingSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Sign the agreement, ask for access, or both. Nothing happens if neither is needed."""
        release, given = self._release(pk), _valid(ApplicationSerializer, request)
        needed = not rule.is_allowed(release)
        if needed and (asked := granting.apply(release.study_id, user_of(request), **given)):
            tell_lab(request, asked)
        return self.get(request, pk)


class AccountFields(serializers.Serializer[Any]):
    email = serializers.CharField(source="user.email")
    email_confirmed = serializers.BooleanField(
        source="user.confirmed", help_text="If false, anyone could have typed this address."
    )


_PERSON = ("id", "study", "name", "affiliation", "email")


class AccessRequestSerializer(AccountFields, serializers.ModelSerializer[AccessRequest]):
    class Meta:
        model = AccessRequest
        fields = (
            *_PERSON,
            "email_confirmed",
            "purpose",
            "asked_at",
            "outcome",
            "reply",
            "decided_at",
        )


class DecisionSerializer(Given):
    approve = serializers.BooleanField()
    reply = serializers.CharField(required=False, allow_blank=True, max_length=sharing.MAX_PURPOSE)


class AccessRequestFilters(Filters):
    study = Number()
    outcome = django_filters.ChoiceFilter(choices=AccessRequest.Outcome.choices)


class AccessRequests(ReadOnlyModelViewSet[AccessRequest]):
    """Requests for your labs' releases. Nobody has checked the names and affiliations."""

    queryset = AccessRequest.objects.none()
    serializer_class = AccessRequestSerializer
    filterset_class = AccessRequestFilters

    def get_queryset(self) -> QuerySet[AccessRequest]:
        return visible(AccessRequest, user_of(self.request)).select_related("user")

    @extend_schema(request=DecisionSerializer)
    def decide(self, request: Request, pk: int) -> Response:
        """Approve or decline. Approving makes a grant."""
        asked = self.get_object()
        granting.decide(asked, user_of(request), **_valid(DecisionSerializer, request))
        tell_applicant(request, asked)
        return self.retrieve(request, pk)


class GrantSerializer(AccountFields, serializers.ModelSerializer[Grant]):
    revoked = serializers.BooleanField()
    active = serializers.BooleanField(help_text="Whether it opens the data under today's terms.")

    class Meta:
        model = Grant
        fields = (
            *(*_PERSON, "email_confirmed", "approved"),
            *("granted_at", "expires_at", "revoked", "active"),
        )


class GrantChangeSerializer(Given):
    revoked = serializers.BooleanField(required=False)
    expires_at = serializers.DateTimeField(required=False, allow_null=True)


class GrantFilters(Filters):
    study = Number()
    email = Word("user__email")
    active = Holds(Q(active=True))
    revoked = Holds(Q(revoked_at__isnull=False))


class Grants(ReadOnlyModelViewSet[Grant]):
    """Who outside your labs has, or had, access to their releases."""

    queryset = Grant.objects.none()
    serializer_class = GrantSerializer
    filterset_class = GrantFilters

    def get_queryset(self) -> QuerySet[Grant]:
        return rule.with_standing(visible(Grant, user_of(self.request)).select_related("user"))

    @extend_schema(request=GrantChangeSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Revoke or restore a grant, or move its end."""
        grant, changes = self.get_object(), _valid(GrantChangeSerializer, request)
        with atomic():
            if "revoked" in changes:
                granting.set_revoked(grant, changes["revoked"])
            if "expires_at" in changes:
                granting.set_expiry(grant, changes["expires_at"])
        return self.retrieve(request, pk)


class SignatureSerializer(serializers.ModelSerializer[Signature]):
    class Meta:
        model = Signature
        fields = (*_PERSON, "signed_at", "text")


class SignatureFilters(Filters):
    study = Number()
    email = Word()


class Signatures(ReadOnlyModelViewSet[Signature]):
    """Who signed which text for your labs' releases."""

    queryset = Signature.objects.none()
    serializer_class = SignatureSerializer
    filterset_class = SignatureFilters

    def get_queryset(self) -> QuerySet[Signature]:
        return visible(Signature, user_of(self.request))


class DownloadSerializer(serializers.ModelSerializer[Download]):
    email = serializers.CharField(help_text="Empty for all who had no account.")

    class Meta:
        model = Download
        fields = ("id", "release", "email", "file", "day", "first_at", "times")


class DownloadFilters(Filters):
    study = Number("release__study")
    release = Number()
    email = Word()
    file = Text()
    after = Time("first_at", "gt")


class Downloads(ReadOnlyModelViewSet[Download]):
    """The download log of your labs' releases: one row for each person, file and day."""

    queryset = Download.objects.none()
    serializer_class = DownloadSerializer
    filterset_class = DownloadFilters

    def get_queryset(self) -> QuerySet[Download]:
        return visible(Download, user_of(self.request))


urls = [
    path("studies/<int:pk>/sharing/", Terms.as_view(), name="study-sharing"),
    path("releases/<int:pk>/access/", Applying.as_view(), name="release-access"),
    path("access-requests/", AccessRequests.as_view({"get": "list"}), name="request-list"),
    path(
        "access-requests/<int:pk>/",
        AccessRequests.as_view({"get": "retrieve"}),
        name="request-detail",
    ),
    path(
        "access-requests/<int:pk>/decision/",
        AccessRequests.as_view({"post": "decide"}),
        name="request-decision",
    ),
    path("grants/", Grants.as_view({"get": "list"}), name="grant-list"),
    path(
        "grants/<int:pk>/",
        Grants.as_view({"get": "retrieve", "patch": "partial_update"}),
        name="grant-detail",
    ),
    path("signatures/", Signatures.as_view({"get": "list"}), name="signature-list"),
    path("downloads/", Downloads.as_view({"get": "list"}), name="download-list"),
]
