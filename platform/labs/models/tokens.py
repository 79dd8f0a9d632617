"""Keys to the REST API."""

from django.db import models
from django.utils import timezone

from labs.models.people import User


class Token(models.Model):
    """A key to the REST API. Only its digest is kept. It never gives more than its user's roles."""

    class Scope(models.TextChoices):
        """Each includes those before it."""

        RELEASES = "releases", "Download releases"
        READ = "read", "Read everything, without actors' names or worker ids"
        WRITE = "write", "Read and change everything"

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    scope = models.CharField(max_length=10, choices=Scope, default=Scope.RELEASES)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True)
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    def covers(self, scope: str) -> bool:
        return self.Scope.values.index(self.scope) >= self.Scope.values.index(scope)
