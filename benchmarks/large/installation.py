"""A lab with an owner, a corpus and a filled study."""

import secrets
from typing import Any

from benchmarks.large.clips import made_up_corpus
from benchmarks.large.ratings import filled_study
from labs.accounts import pick_lab
from labs.models import Role, Token, User
from labs.tokens import create_token


def fill(clips: int, stimuli: int, ratings: int) -> dict[str, Any]:
    """Gives the owner's ways in, and the ids."""
    lab, password = pick_lab(None), secrets.token_urlsafe()
    owner = User(email="owner@example.org")
    owner.set_password(password)
    owner.save()
    owner.memberships.create(lab=lab, role=Role.OWNER)
    corpus = made_up_corpus(lab, clips)
    study = filled_study(corpus, stimuli, ratings)
    token = create_token(owner, "Benchmark", Token.Scope.WRITE)
    ids = {"lab": lab.pk, "corpus": corpus.pk, "study": study.pk, "pool": study.pools.get().pk}
    return {"email": owner.email, "password": password, "token": token, **ids}
