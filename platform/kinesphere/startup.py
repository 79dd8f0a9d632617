"""Starting Django."""

import fcntl
import os


def load() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "kinesphere.settings"
    django.setup()


def open_database() -> None:
    """Load the site and bring its database up to date."""
    load()
    from django.conf import settings
    from django.core.management import call_command
    from django.db import OperationalError, connection
    from django.db.migrations.executor import MigrationExecutor

    from labs.errors import InputError

    # Two commands started together on a new installation must not both create the tables.
    with (settings.HOME / "migration.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            reason = str(error).splitlines()[0]
            raise InputError(f"the database cannot be opened: {reason}") from None
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
