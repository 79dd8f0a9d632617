"""Finding the names that the lab knows in the texts that people have typed."""

import re
import unicodedata
from collections.abc import Iterable

from studies.models import Study

# Scripts that put no space between words: each character counts as one.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|\d+|[^\W\d_{_UNSPACED}]+")
_CAMEL = re.compile("(?<=[a-z])(?=[A-Z])")
# What actors are called in place of a name, and the particles of family names.
_NOBODY = {
    *("actor", "actress", "subject", "participant", "performer", "person", "dancer"),
    *("synthetic", "male", "female", "man", "woman", "one", "two", "three", "four", "five"),
    *("the", "and", "van", "von", "der", "den", "del"),
}
FEWEST_LETTERS, FEWEST_DIGITS = 3, 5


def _words(text: str) -> list[str]:
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(c for c in letters if not unicodedata.combining(c))
    return _WORD.findall(text.casefold())


def _telling(key: str) -> bool:
    """A shorter one, such as 'P1' or '07', is a code already, and turns up by chance."""
    if key.isdigit():
        return len(key) >= FEWEST_DIGITS
    return key not in _NOBODY and len(key) >= (FEWEST_LETTERS if key.isascii() else 2)


class KnownNames:
    """Actors' names and their parts, source files' names, and recruiters' ids.

    They match as whole words, whatever the case, the accents or what stands between the words.
    """

    def __init__(self, study: Study, allowed: Iterable[str] = ()) -> None:
        self._known: dict[str, tuple[int, str]] = {}  # its count of words, and what it is
        for name in study.corpus.recordings.values_list("source_name", flat=True):
            self._add(_words(name.rpartition("/")[2]), "the name of a source file")
        for ids in study.participants.values_list("worker", "submission"):
            for each in ids:
                self._add(_words(each), "a rater's id at their recruiter")
        for name, code in study.corpus.actors.values_list("name", "code"):
            words, what = _words(name), f"the name of actor {code}"
            if all(word.isalpha() for word in words):
                for part in filter(lambda word: len(word) >= FEWEST_LETTERS, words):
                    self._add([part], f"part of {what}")
            self._add(words, what)
        for words in map(_words, allowed):
            for key in ("".join(words), *words):
                self._known.pop(key, None)
        self._longest = max((count for count, _ in self._known.values()), default=0)

    def _add(self, words: list[str], what: str) -> None:
        if _telling(key := "".join(words)):
            self._known[key] = len(words), what

    def found_in(self, text: str) -> str:
        """What the text gives away, in words that name nobody; empty if nothing."""
        for words in map(_words, {text, _CAMEL.sub(" ", text)}):
            for start in range(len(words)):
                key = ""
                for count, word in enumerate(words[start : start + self._longest], 1):
                    key += word
                    most, what = self._known.get(key, (0, ""))
                    if count <= most:  # "is a" is not the name Isa
                        return what
        return ""
