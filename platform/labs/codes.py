"""Random codes that are easy to read out and type."""

import hashlib
import secrets

_LETTERS = "BCDFGHJKLMNPQRSTVWXZ23456789"


def new_code(length: int = 8) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(length))


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
