"""Faults of the machine, which pass, as against faults of a job, which would come again."""

import errno
import shutil
import sqlite3

from django.conf import settings
from django.db import InterfaceError, OperationalError

from labs.storage.base import StorageError

# Workers leave this much free, or a twentieth of a small disk, so that ratings still find room.
RESERVE_BYTES = 100 * 2**20

FULL_DISK = "the disk is full"
NO_DATABASE = "the database cannot be used"

_SQLITE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
# SQLSTATE classes: connection, deadlock, resources, shutdown and system.
_POSTGRES = ("08", "40", "53", "57P", "58")


def disk_is_short() -> bool:
    disk = shutil.disk_usage(settings.HOME)
    return disk.free < min(RESERVE_BYTES, disk.total // 20)


def _of_database(fault: BaseException) -> bool:
    if not isinstance(fault, OperationalError):
        return isinstance(fault, InterfaceError)
    if isinstance(fault.__cause__, sqlite3.Error):
        return getattr(fault.__cause__, "sqlite_errorcode", 0) & 0xFF in _SQLITE
    code = getattr(fault.__cause__, "pgcode", None)
    return code is None or code.startswith(_POSTGRES)


def named_by(fault: BaseException | None) -> str | None:
    """The outage that caused a fault, also where a handler has raised another in its place."""
    while fault:
        if isinstance(fault, OSError) and fault.errno in (errno.ENOSPC, errno.EDQUOT):
            return FULL_DISK
        if _of_database(fault):
            return NO_DATABASE
        if isinstance(fault, StorageError):
            return str(fault)
        fault = fault.__cause__ or fault.__context__
    return None


def behind(fault: BaseException) -> str | None:
    """As `named_by`, with a guess, since not every library passes the error's number on."""
    return named_by(fault) or (FULL_DISK if disk_is_short() else None)
