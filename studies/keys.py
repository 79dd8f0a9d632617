"""The identities of stimuli and of stagings. `content` is any JSON that identifies the motion."""

import hashlib
import json
from dataclasses import asdict

from studies.avatar.style import VERSION, Staging, Style


def _digest(*recipe: object) -> str:
    return hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()


def render_key(content: object, style: Style, staging: Staging) -> str:
    """A digest of all that decides a stimulus's frames."""
    return _digest(VERSION, content, asdict(style), asdict(staging))


def staging_key(content: object, style: Style, prop: str) -> str:
    """A staging is the same whatever the figure is drawn as."""
    return _digest(VERSION, content, {**asdict(style), "display": ""}, prop if style.props else "")


def upload_key(digest: str) -> str:
    """Not the original's own digest, which would match a shown video to a file in the lab."""
    return _digest("uploaded", digest)
