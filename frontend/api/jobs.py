"""Long work: watching, cancelling and resuming it."""

from typing import Any

import django_filters
from django.db.models import Q
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from frontend.api.fields import Address, PrivateText
from frontend.api.filtering import Filters, Holds, Number
from frontend.api.resources import Resource, route
from frontend.console.jobs import jobs_of
from labs import jobs
from labs.models import Job


class ProgressSerializer(serializers.ModelSerializer[Job]):
    """A job, as part of whatever started it. At its `url`, `done` includes its parts' progress."""

    url = Address("job")
    open = serializers.BooleanField(help_text="It has not ended yet.")
    error = PrivateText()

    class Meta:
        model = Job
        fields: tuple[str, ...] = ("id", "url", "state", "open", "done", "total", "error")


class JobSerializer(ProgressSerializer):
    """A job that is `waiting` has split into parts, which are at work."""

    title = PrivateText()
    done = serializers.IntegerField(source="progress")

    class Meta(ProgressSerializer.Meta):
        fields: tuple[str, ...] = (
            *ProgressSerializer.Meta.fields,
            *("lab", "kind", "title", "chain", "created_at", "ended_at"),
        )


class JobFilters(Filters):
    lab = Number()
    open = Holds(Q(state__in=Job.OPEN))
    chain = django_filters.UUIDFilter(help_text="Shared by a job and those that follow it.")

    class Meta:
        model = Job
        fields = ("kind", "state")


def started(request: Request, job: Job) -> Response:
    shown = JobSerializer(jobs_of(request).get(pk=job.pk), context={"request": request})
    return Response(shown.data, 202)


class Jobs(Resource):
    model = Job
    serializer_class = JobSerializer
    filterset_class = JobFilters

    def refined(self, rows: Any) -> Any:
        return jobs.with_progress(rows.defer("params"))

    @extend_schema(request=None)
    def cancel(self, request: Request, pk: int) -> Response:
        """Drop what is queued. What runs stops at its next report of progress."""
        jobs.cancel(self.get_object().chain)
        return self.shown(pk)

    @extend_schema(request=None)
    def resume(self, request: Request, pk: int) -> Response:
        """Run what is left of a failed or cancelled job."""
        jobs.resume(self.get_object())
        return self.shown(pk)


urls = [
    route("jobs/", Jobs, "jobs", get="list"),
    route("jobs/<int:pk>/", Jobs, "job", get="retrieve"),
    route("jobs/<int:pk>/cancel/", Jobs, "cancel-job", post="cancel"),
    route("jobs/<int:pk>/resume/", Jobs, "resume-job", post="resume"),
]
