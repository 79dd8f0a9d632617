"""Clips' features."""

from django.db import models

from corpus.models import Segment


class FeatureVector(models.Model):
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="vectors")
    feature_set = models.CharField(max_length=50)
    version = models.PositiveSmallIntegerField()
    values = models.BinaryField()  # little-endian doubles, in the set's order

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["segment", "feature_set", "version"], name="computed_once"
            )
        ]
