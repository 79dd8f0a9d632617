"""Changes to words, lines and columns, which changes to single bytes seldom reach."""

import re
from random import Random

import atheris

_WORD = re.compile(rb'-?\d+(?:\.\d+)?|[A-Za-z_]+|"[^"\n]{0,40}"')
_NUMBER = re.compile(rb"-?\d+(?:\.\d+)?")
_EXTREMES = [
    *b"0 -0 1 -1 2 0.5 1e-9 1e-45 1e-320 1e8 999999999 1e38 1e308 1e999 nan inf -inf".split(),
    *b'255 65535 1048576 4294967296 1,500 1.#IND 1:02 : " "" null true [] {} [[]] NA'.split(),
    *(text.encode() for text in ("", " ", "\0", "\xa0", "²", "٣", "İ", "ß", "\U0001f600")),
    rb'"\ud800"',
    rb'"\u0000"',
    b"9" * 30,
    b"9" * 400,
    b"9" * 5000,
]


def _word(data: bytes, random: Random) -> re.Match[bytes] | None:
    return _WORD.search(data, random.randrange(len(data) + 1))


def _other(data: bytes, random: Random) -> bytes:
    word = _word(data, random) if random.random() < 0.3 else None
    return word[0] if word else random.choice(_EXTREMES)


def _one_word(data: bytes, random: Random) -> bytes:
    word = _word(data, random)
    return data[: word.start()] + _other(data, random) + data[word.end() :] if word else data


def _same_words(data: bytes, random: Random) -> bytes:
    word = _word(data, random)
    return data.replace(word[0], _other(data, random)[:40]) if word else data


def _columns(data: bytes, random: Random) -> bytes:
    """The same numbers of each of a run of lines, as when a marker is lost or a joint is stuck."""
    lines, value = data.split(b"\n"), _other(data, random)[:40]
    start = random.randrange(len(lines))
    first, count = random.randrange(random.choice([3, 20, 100])), random.choice([1, 3, 6, 12, 999])
    for at in range(start, min(start + random.choice([1, 3, 200]), len(lines))):
        if found := list(_NUMBER.finditer(lines[at]))[first : first + count]:
            line, begin, end = lines[at], found[0].start(), found[-1].end()
            lines[at] = line[:begin] + _NUMBER.sub(lambda _: value, line[begin:end]) + line[end:]
    return b"\n".join(lines)


def _lines(data: bytes, random: Random) -> bytes:
    """Drop, repeat or move some."""
    lines = data.split(b"\n")
    start = random.randrange(len(lines))
    span = slice(start, start + random.choice([1, 1, 2, 5, 50]))
    taken, lines[span] = lines[span], []
    to = random.choice([start, random.randrange(len(lines) + 1)])
    lines[to:to] = taken * random.choice([0, 1, 2, 30])
    return b"\n".join(lines)


def _repeat(data: bytes, random: Random) -> bytes:
    """Long runs show what takes quadratic time, or worse."""
    at = random.randrange(len(data) + 1)
    piece = data[at : at + random.choice([1, 1, 2, 4, 16])]
    return data[:at] + piece * random.choice([3, 30, 300, 30_000]) + data[at:]


def mutate(data: bytes, most: int, seed: int) -> bytes:
    random = Random(seed)
    if random.random() < 0.4:
        return bytes(atheris.Mutate(data, most))
    change = random.choices([_one_word, _same_words, _columns, _lines, _repeat], [6, 2, 3, 3, 1])[0]
    return change(data, random)[:most]
