"""Stored files whose rows have gone."""

from django.db import models

from labs.models.people import Lab


class Leftover(models.Model):
    """Written together with a deletion, so that a crash cannot leave its files behind for good."""

    lab = models.ForeignKey(Lab, models.CASCADE, related_name="+")
    # Pairs of a digest and the names that go unless a row still has it. Empty: they go anyway.
    files = models.JSONField()
