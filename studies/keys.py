"""A stimulus's identity."""

import hashlib
import json
from dataclasses import asdict

from studies.avatar.style import VERSION, Staging, Style


def render_key(content: object, style: Style, staging: Staging) -> str:
    """A digest of all that decides its frames. `content` is any JSON that identifies the motion."""
    recipe = json.dumps([VERSION, content, asdict(style), asdict(staging)], sort_keys=True)
    return hashlib.sha256(recipe.encode()).hexdigest()
