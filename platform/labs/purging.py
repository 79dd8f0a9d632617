"""Deleting rows with all that refers to them, in the database rather than object by object."""

from typing import Any

from django.db import models
from django.db.models import ManyToOneRel, QuerySet


def purge(rows: QuerySet[Any], above: tuple[type, ...] = ()) -> None:
    """Call it in a transaction. It overrides RESTRICT and sends no signal.

    Django's own `delete` loads every row that others refer to. The tables come from the models, so
    a new one cannot be forgotten.
    """
    if not rows.exists():
        return
    path = (*above, rows.model)
    for link in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(link, ManyToOneRel):
            model, name = link.field.model, link.field.name
            referring = model._base_manager.filter(**{f"{name}__in": rows.values("pk")})
            if link.on_delete is models.SET_NULL:
                referring.update(**{name: None})
            elif model not in path:
                purge(referring, path)
    rows._raw_delete(rows.db)
