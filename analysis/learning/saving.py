"""A trained, calibrated model as a file, without pickle."""

from dataclasses import dataclass
from pathlib import Path

from analysis.learning.calibration import sharpened
from analysis.learning.scoring import Floats, Model
from labs.errors import InputError

# Besides what skops itself trusts. Loading these runs no code from the file.
TRUSTED = ("analysis.learning.", "sklearn.")


@dataclass
class Recogniser:
    model: Model
    power: float  # see `sharpened`
    classes: list[str]  # what the model's numbers stand for

    def probabilities(self, table: Floats) -> Floats:
        return sharpened(self.model.predict_proba(table), self.power)


def save(recogniser: Recogniser, path: Path) -> None:
    from zipfile import ZIP_DEFLATED

    from skops.io import dump

    dump(recogniser, path, compression=ZIP_DEFLATED, compresslevel=1)


def load(path: Path) -> Recogniser:
    from skops.io import get_untrusted_types
    from skops.io import load as read

    types = get_untrusted_types(file=path)
    if foreign := [name for name in types if not name.startswith(TRUSTED)]:
        raise InputError(f"The model's file holds {foreign[0]}, which no model of ours does.")
    recogniser: Recogniser = read(path, trusted=types)
    return recogniser
