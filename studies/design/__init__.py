"""What a study says, asks, shows and checks. It is stored as JSON and frozen at launch."""

from studies.design.model import Design
from studies.design.templates import TEMPLATES, from_template

__all__ = ["TEMPLATES", "Design", "from_template"]
