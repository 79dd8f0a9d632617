"""Starting Django."""

import fcntl
import os
import re

_DATABASES = r"(postgres|postgresql|psql|pgsql|sqlite)://"


def load() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "kinesphere.settings"
    django.setup()


def open_database() -> None:
    """Load the site and bring its database up to date."""
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    from labs.errors import InputError

    if os.environ.get("DATABASE_URL") and not re.match(_DATABASES, os.environ["DATABASE_URL"]):
        raise InputError("DATABASE_URL must look like postgresql://user:password@host/name")
    load()
    # Two commands started together on a new installation must not both create the tables.
    with (settings.HOME / "migration.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
