"""Tokens in the Authorization header, and what each scope reaches."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import SAFE_METHODS, AllowAny
from rest_framework.request import Request

from frontend.api.errors import ROOT
from labs.models import Token, User
from labs.tokens import find_token, note_use

Scope = Token.Scope


def scope_needed(view: Any, method: str, path: str) -> str:
    """A view may state its own, as `scope` for reading and as `write_scope` for the rest."""
    if method not in SAFE_METHODS:
        return str(getattr(view, "write_scope", Scope.WRITE))
    shared = path.startswith(f"{ROOT}releases/") or AllowAny in view.permission_classes
    return str(getattr(view, "scope", Scope.RELEASES if shared else Scope.READ))


def sees_names(request: Request) -> bool:
    """Whether the caller gets actors' names, source files' names, worker ids and entry links."""
    return not isinstance(request.auth, Token) or request.auth.covers(Scope.WRITE)


class BearerToken(BaseAuthentication):
    """It checks the scope too, so that a view with permissions of its own cannot lose the check."""

    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            return None
        token = find_token(secret.strip())
        if token is None or not token.user.is_active:
            raise AuthenticationFailed("The token is wrong, or has been revoked.")
        if token.expired:
            raise AuthenticationFailed("The token has expired. Make a new one.", "token_expired")
        note_use(token)
        view = (request.parser_context or {})["view"]
        needed = scope_needed(view, request.method or "", request.path_info)
        if not token.covers(needed):
            raise PermissionDenied(
                f"This takes a token with the scope '{needed}'; yours has '{token.scope}'.", "scope"
            )
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}
