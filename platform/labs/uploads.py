"""Files that a browser sends one by one, into a folder that a job then takes over."""

import shutil
from pathlib import PurePosixPath
from typing import IO
from uuid import UUID

from labs import files
from labs.errors import InputError
from labs.models import User

MAX_BYTES = 50 * 2**30


def folder_of(user: User, batch: UUID) -> str:
    return f"{files.UPLOADS}/{user.pk}-{batch.hex}"


def receive(user: User, batch: UUID, name: str, body: IO[bytes], size: int) -> None:
    """Store `body` under the relative path `name` in the batch's folder."""
    relative = PurePosixPath(name)
    unusable = any(part == ".." or len(part.encode()) > 255 for part in relative.parts)
    if unusable or relative.is_absolute() or not relative.name or "\0" in name or len(name) > 500:
        raise InputError("The file's name is too long, or is no path inside a folder.")
    if size > MAX_BYTES:
        raise InputError(f"{relative.name} is larger than the limit of {MAX_BYTES >> 30} GB.")
    target = f"{folder_of(user, batch)}/{relative}"
    try:
        with files.saving() as draft_of, draft_of(target).open("wb") as out:
            shutil.copyfileobj(body, out, 2**20)
            if out.tell() != size:
                raise InputError(f"{relative.name} did not arrive whole. Send it again.")
    except (FileExistsError, IsADirectoryError, NotADirectoryError):
        raise InputError(f"A file and a folder are both named {relative}.") from None
