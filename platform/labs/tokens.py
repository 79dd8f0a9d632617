"""Making and recognising API tokens."""

import secrets
from datetime import timedelta

from django.utils import timezone

from labs.codes import digest_of
from labs.errors import InputError
from labs.models import Token, User

MAX_TOKENS = 1000  # of one user
USE_NOTED_EVERY = timedelta(minutes=10)


def create_token(
    user: User, name: str, scope: str = Token.Scope.RELEASES, days: int | None = None
) -> str:
    """The token's secret, which cannot be had again. Without `days` it does not expire."""
    if user.tokens.count() >= MAX_TOKENS:
        raise InputError(f"An account holds {MAX_TOKENS:,} tokens at most. Revoke one first.")
    secret = f"ks_{secrets.token_urlsafe(32)}"
    end = None if days is None else timezone.now() + timedelta(days=days)
    user.tokens.create(
        name=name, digest=digest_of(secret), scope=Token.Scope(scope), expires_at=end
    )
    return secret


def find_token(secret: str) -> Token | None:
    """It may have expired."""
    return Token.objects.select_related("user").filter(digest=digest_of(secret)).first()


def note_use(token: Token) -> None:
    """Seldom, so that reading does not queue for the database's write lock."""
    now = timezone.now()
    if token.used_at is None or token.used_at < now - USE_NOTED_EVERY:
        Token.objects.filter(pk=token.pk).update(used_at=now)
