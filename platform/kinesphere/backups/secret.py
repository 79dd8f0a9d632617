"""The secret key, without which a restored site would know nobody's cookies.

One that Kinesphere has made lies among the data, and travels with them. One from the environment
is the administrator's to keep: the archive has only a digest, to tell whether it is the same.
"""

import hashlib
import os
import tempfile
from pathlib import Path

from django.conf import settings

from kinesphere.backups.archive import SECRET

_VARIABLE = "KINESPHERE_SECRET_KEY"


def digest(key: str) -> str:
    return hashlib.pbkdf2_hmac("sha256", key.encode(), b"kinesphere backup", 100_000).hex()


def made_here() -> str | None:
    return None if os.environ.get(_VARIABLE) else str(settings.SECRET_KEY)


def adopt(key: str | None, wanted: str) -> str | None:
    """Take over an archive's key, which has the digest `wanted`. Returns a warning, if any."""
    if digest(settings.SECRET_KEY) == wanted:
        return None
    if key and made_here():
        with tempfile.NamedTemporaryFile("w", dir=settings.HOME, delete=False) as draft:
            print(key, file=draft, flush=True)
            os.fsync(draft.fileno())
        Path(draft.name).replace(settings.HOME / SECRET)
        return None
    where = f"what `tar -xOf ARCHIVE {SECRET}` prints" if key else "its old value"
    return (
        "The secret key is not the backup's, so browsers are not recognised and members must sign "
        f"in again. To avoid that, set {_VARIABLE} to {where}."
    )
