"""The database's tables as some set of migrations leaves them, which need not be the latest."""

from collections.abc import Collection
from functools import cache

from django.apps import apps
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Migration = tuple[str, str]  # the app's name and its own
Model = type[models.Model]


def applied() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def are_known(migrations: Collection[Migration]) -> bool:
    graph = MigrationLoader(None).graph
    return all(each in graph.nodes for each in migrations)


def models_at(migrations: Collection[Migration]) -> dict[str, Model]:
    """By table, with those behind many-to-many fields."""
    return _models_at(frozenset(migrations)) if migrations else {}


@cache
def _models_at(migrations: frozenset[Migration]) -> dict[str, Model]:
    state = MigrationLoader(None).graph.make_state(sorted(migrations))
    found = state.apps.get_models(include_auto_created=True)
    owned = (model for model in found if model._meta.managed and not model._meta.proxy)
    return dict(sorted((model._meta.db_table, model) for model in owned))


def stored_fields(model: Model) -> list["models.Field[object, object]"]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def columns(model: Model) -> list[str]:
    return [str(field.column) for field in stored_fields(model)]


def migrate_to(migrations: Collection[Migration]) -> None:
    """Forwards only: every migration that is applied must be among them."""
    executor = MigrationExecutor(connection)
    graph, done = executor.loader.graph, set(applied())
    order = dict.fromkeys(step for each in migrations for step in graph.forwards_plan(each))
    executor.migrate(None, [(graph.nodes[step], False) for step in order if step not in done])


def drop() -> None:
    """Our own tables, and no others that the database may hold."""
    present = set(connection.introspection.table_names())
    # Today's too, as SQLite commits a migration's tables before the record of it.
    latest = (model._meta.db_table for model in apps.get_models(include_auto_created=True))
    ours = [*models_at(applied()), *latest, MigrationRecorder.Migration._meta.db_table]
    cascade = " CASCADE" * (connection.vendor == "postgresql")
    with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as sql:
        for table in present.intersection(ours):
            sql.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")


def last_id(model: Model) -> int:
    if not (field := model._meta.auto_field):
        return 0
    table = model._meta.db_table
    with connection.cursor() as sql:
        if connection.vendor == "sqlite":
            sql.execute("SELECT seq FROM sqlite_sequence WHERE name = %s", [table])
        else:
            sql.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))",
                [connection.ops.quote_name(table), field.column],
            )
        return int((sql.fetchone() or [0])[0] or 0)


def count_on(model: Model, last: int) -> None:
    """New rows get higher ids, so that an old address never leads to a new thing."""
    if not (field := model._meta.auto_field):
        return
    table = model._meta.db_table
    last = max(last, model._base_manager.aggregate(last=models.Max("pk"))["last"] or 0)
    with connection.cursor() as sql:
        if connection.vendor == "sqlite":
            sql.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            sql.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        else:
            sql.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s, %s)",
                [connection.ops.quote_name(table), field.column, max(last, 1), last > 0],
            )
