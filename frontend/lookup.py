"""The signed-in user, and the objects that they may see. Anything else is not found."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from labs.access import Data, visible
from labs.models import Role, User


def user_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)  # the middleware has turned anyone else away
    return request.user


def found(request: HttpRequest, model: type[Data], pk: int, role: Role = Role.EXPERIMENTER) -> Data:
    return get_object_or_404(visible(model, user_of(request), role), pk=pk)
