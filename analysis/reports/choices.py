"""The choices that users type for a perception report."""

from labs.errors import InputError


def names_in(text: str, separator: str = ",") -> list[str]:
    return [name.strip() for name in text.split(separator) if name.strip()]


def merges_in(text: str) -> list[list[str]]:
    """From "sadness + shame, pride + neutral"."""
    groups = [names_in(group, "+") for group in names_in(text)]
    every = [name.casefold() for group in groups for name in group]
    if any(len(group) < 2 for group in groups) or len(set(every)) < len(every):
        raise InputError(
            "write the emotions to merge, each once, as: sadness + shame, pride + neutral"
        )
    return groups
