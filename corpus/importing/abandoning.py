"""The end of a file that no worker survives reading."""

from corpus.models import ImportFile


def give_up(corpus: int, share: list[tuple[int, dict[str, str]]]) -> None:
    pending = ImportFile.objects.filter(pk__in=dict(share), state=ImportFile.State.PENDING)
    reason = "reading it ended the worker each time: it may be damaged, or need more memory"
    pending.update(state=ImportFile.State.FAILED, reason=reason)
