"""The download log. It holds no network address."""

from django.db.models import F
from django.utils import timezone

from analysis.models import Release
from analysis.models.sharing import Download
from labs.models import User


def log_download(release: Release, user: User | None, name: str, whole: bool) -> None:
    """A part of a file opens the day's row like the whole, but never counts a second time."""
    row, opened = Download.objects.get_or_create(
        release=release, email=user.email if user else "", file=name, day=timezone.localdate()
    )
    if whole and not opened:
        Download.objects.filter(pk=row.pk).update(times=F("times") + 1)
