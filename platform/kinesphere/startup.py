"""Starting Django."""

import logging
import os
import re
import time
from pathlib import Path

from labs.errors import InputError

SQLITE_FILE = "kinesphere.sqlite3"
_DATABASES = r"(postgres|postgresql|psql|pgsql|sqlite)://"
_BROKERS = r"(redis|rediss|redis\+socket)://"


def home() -> Path:
    return Path(os.environ.get("KINESPHERE_HOME") or "~/.kinesphere").expanduser().resolve()


def load() -> None:
    import django

    if os.environ.get("DATABASE_URL") and not re.match(_DATABASES, os.environ["DATABASE_URL"]):
        raise InputError("DATABASE_URL must look like postgresql://user:password@host/name")
    if os.environ.get("REDIS_URL") and not re.match(_BROKERS, os.environ["REDIS_URL"]):
        raise InputError("REDIS_URL must look like redis://:password@host:6379/0")
    os.environ["DJANGO_SETTINGS_MODULE"] = "kinesphere.settings"
    django.setup()


def _connect(patience: float) -> None:
    from django.db import OperationalError, connection

    deadline = time.monotonic() + patience
    while True:
        try:
            return connection.ensure_connection()
        except OperationalError:
            if time.monotonic() >= deadline:
                raise
            logging.getLogger(__name__).warning("waiting for the database")
            time.sleep(1)


def unapplied_migrations() -> int:
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    if set(executor.loader.applied_migrations) - set(executor.loader.disk_migrations):
        raise InputError("the database is from a newer version of Kinesphere: upgrade first")
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def open_database(patience: float = 0) -> None:
    """Load the site and bring its database up to date, waiting `patience` seconds for it."""
    from django.core.management import call_command
    from django.db import connection

    from labs import presence

    load()
    if connection.vendor != "sqlite":  # whose first connection must be under the lock too
        _connect(patience)
    # Processes that start together, on any machines, must not each create the tables.
    with presence.holding("migration", alone=True):
        if unapplied_migrations():
            call_command("migrate", verbosity=0, skip_checks=True)
