"""Making and recognising API tokens."""

import secrets

from labs.codes import digest_of
from labs.models import Token, User


def create_token(user: User, name: str) -> str:
    """The token's secret, which cannot be had again."""
    secret = f"ks_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=digest_of(secret))
    return secret


def find_token(secret: str) -> Token | None:
    return Token.objects.select_related("user").filter(digest=digest_of(secret)).first()
