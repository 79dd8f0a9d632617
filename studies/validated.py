"""Settings that are checked alike, whether a form or a file brings them."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from labs.errors import InputError


class Validated(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, allow_inf_nan=False
    )

    @field_validator("*")
    @classmethod
    def _storable(cls, value: object) -> object:
        texts = value if isinstance(value, list) else [value]
        if any(isinstance(text, str) and "\0" in text for text in texts):
            raise ValueError("it holds a NUL character")
        return value

    @classmethod
    def load(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as invalid:
            error = invalid.errors()[0]
            where = [str(step + 1 if isinstance(step, int) else step) for step in error["loc"]]
            reason = error["msg"].removeprefix("Value error, ")
            place = " ".join(where).replace("_", " ")
            raise InputError(f"{place}: {reason}" if place else reason) from None

    def dump(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    def changed(self, **changes: Any) -> Self:
        return self.load({**self.dump(), **changes})
