"""Starting Django."""

import logging
import os
import re
import time

_DATABASES = r"(postgres|postgresql|psql|pgsql|sqlite)://"


def load() -> None:
    import django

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


def check_address() -> None:
    from labs.errors import InputError

    if os.environ.get("DATABASE_URL") and not re.match(_DATABASES, os.environ["DATABASE_URL"]):
        raise InputError("DATABASE_URL must look like postgresql://user:password@host/name")


def unapplied_migrations() -> int:
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def open_database(patience: float = 0) -> None:
    """Load the site and bring its database up to date, waiting `patience` seconds for it."""
    from django.core.management import call_command
    from django.db import connection

    from labs import presence

    check_address()
    load()
    if connection.vendor != "sqlite":  # whose first connection must be under the lock too
        _connect(patience)
    # Processes that start together, on any machines, must not each create the tables.
    with presence.holding("migration", alone=True):
        if unapplied_migrations():
            call_command("migrate", verbosity=0, skip_checks=True)
