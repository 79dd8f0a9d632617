"""A token as the password of HTTP Basic authentication, which is all that mlcroissant can send."""

from django.http.request import HttpHeaders
from drf_spectacular.authentication import BasicScheme
from rest_framework.authentication import BasicAuthentication
from rest_framework.request import Request

from frontend.api.authentication import BearerToken
from labs.models import Token, User


class TokenAsPassword(BasicAuthentication):
    """The user name is ignored. An account's own password never works."""

    def authenticate_credentials(  # type: ignore[override]
        self, userid: str, password: str, request: Request
    ) -> tuple[User, Token] | None:
        request.headers = HttpHeaders({**request.META, "HTTP_AUTHORIZATION": f"Bearer {password}"})
        return BearerToken().authenticate(request)


class TokenAsPasswordScheme(BasicScheme):  # type: ignore[no-untyped-call]
    target_class = "frontend.api.basic.TokenAsPassword"
    name = "tokenAsPassword"
