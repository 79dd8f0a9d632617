"""One module a command, each with `EXAMPLE`, `add_arguments` and `run`."""

import json
import sys
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Outcome:
    data: dict[str, Any]
    text: str = ""
    errors: list[str] = field(default_factory=list)
    shown: bool = False

    def show(self, as_json: bool) -> None:
        """Print it, once. A command that goes on serving does so itself."""
        if self.shown:
            return
        self.shown = True
        for error in self.errors:
            print(f"kinesphere: {' '.join(error.splitlines())}", file=sys.stderr)
        if as_json or self.text:
            print(json.dumps(self.data) if as_json else self.text, flush=True)
