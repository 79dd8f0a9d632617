"""Who may see what. Lists, single objects and files all go through `visible`."""

from typing import TypeVar

from django.db.models import QuerySet

from labs.models import Lab, LabData, Role, User

Data = TypeVar("Data", bound=LabData)


def labs_of(user: User, role: Role = Role.EXPERIMENTER) -> QuerySet[Lab]:
    """The labs in which `user` has at least `role`."""
    return Lab.objects.filter(memberships__user=user, memberships__role__gte=role).order_by("name")


def visible(model: type[Data], user: User, role: Role = Role.EXPERIMENTER) -> QuerySet[Data]:
    return model._default_manager.filter(**{f"{model.LAB}__in": labs_of(user, role)})
