"""A job's progress, as part of whatever started it."""

from rest_framework import serializers

from labs.models import Job


class ProgressSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = ("id", "state", "done", "total", "error")
