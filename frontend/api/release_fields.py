"""A release, as the API describes it."""

from typing import Any
from urllib.parse import quote

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from analysis.models import Release
from analysis.models.sharing import Access
from analysis.sharing import rule
from frontend.catalogue.serving import citations, files_url
from frontend.templating import public_url


class FileSerializer(serializers.Serializer[dict[str, Any]]):
    name = serializers.CharField()
    bytes = serializers.IntegerField()
    sha256 = serializers.CharField()
    url = serializers.URLField()


class LicenceSerializer(serializers.Serializer[dict[str, Any]]):
    id = serializers.CharField(help_text="An SPDX identifier, or `restricted`.")
    name = serializers.CharField()
    url = serializers.CharField(help_text="Empty if its terms are in LICENSE.txt.")


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    lab = serializers.CharField(source="study.corpus.lab.name")
    page = serializers.SerializerMethodField()
    access = serializers.ChoiceField(Access.choices)
    downloadable = serializers.SerializerMethodField()
    withdrawn = serializers.BooleanField()
    why_withdrawn = serializers.CharField()
    counts = serializers.DictField(child=serializers.IntegerField())
    files = serializers.SerializerMethodField()

    class Meta:
        model = Release
        fields: tuple[str, ...] = (
            *("id", "study", "lab", "title", "version", "published_at", "page"),
            *("synthetic", "simulated", "access", "downloadable", "withdrawn", "why_withdrawn"),
            *("counts", "files"),
        )

    def get_page(self, release: Release) -> str:
        return public_url(self.context["request"], "release", release.pk)

    def get_downloadable(self, release: Release) -> bool:
        """Whether the caller can have its data now."""
        return rule.is_allowed(release) and not release.withdrawn

    @extend_schema_field(FileSerializer(many=True))
    def get_files(self, release: Release) -> list[dict[str, Any]]:
        base = files_url(self.context["request"], release)
        return [{**file, "url": base + quote(file["name"])} for file in release.files]


class ReleaseDetailSerializer(ReleaseSerializer):
    description = serializers.CharField(source="about.description", default="")
    authors = serializers.ListField(
        source="about.authors", child=serializers.CharField(), default=list
    )
    licence = LicenceSerializer(source="about.licence", allow_null=True)
    doi = serializers.CharField(source="about.doi", default="")
    citation = serializers.SerializerMethodField()
    bibtex = serializers.SerializerMethodField()
    rule = serializers.CharField(source="about.rule", default="")
    changes = serializers.ListField(
        source="about.changes", child=serializers.CharField(), default=list
    )
    newest = serializers.SerializerMethodField()

    class Meta(ReleaseSerializer.Meta):
        fields = (
            *ReleaseSerializer.Meta.fields,
            *("description", "authors", "licence", "doi", "citation", "bibtex"),
            *("rule", "changes", "newest"),
        )

    def get_citation(self, release: Release) -> str:
        return citations(self.context["request"], release)["citation"]

    def get_bibtex(self, release: Release) -> str:
        return citations(self.context["request"], release)["bibtex"]

    def get_newest(self, release: Release) -> int | None:
        """The id of the newest version that is served."""
        newest = rule.newest_good(release)
        return newest.pk if newest else None
