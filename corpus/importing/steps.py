"""What a user does with an upload once it is unpacked."""

from corpus.importing import reading
from corpus.models import Import
from labs.errors import InputError


def check_unpacked(batch: Import) -> None:
    if batch.job and batch.job.open:
        raise InputError("The import's job is still at work. Wait until it has ended.")
    if not batch.files.exists():
        raise InputError((batch.job and batch.job.error) or "This import has no files.")


def set_labels(batch: Import, pattern: str, sheet_name: str, sheet: bytes) -> None:
    check_unpacked(batch)
    waiting = Import.objects.filter(pk=batch.pk, confirmed=False)
    if not waiting.update(pattern=pattern, sheet_name=sheet_name, sheet=sheet):
        raise InputError("These files have been imported already. Correct the corpus's labels.")


def confirm(batch: Import) -> None:
    """Confirming twice does no harm."""
    if not batch.confirmed:
        check_unpacked(batch)
    reading.confirm(batch)
