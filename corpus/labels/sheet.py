"""Labels from sheets with one row a file."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from corpus.labels.paths import FileIndex
from corpus.labels.values import FIELDS, Labelling, Labels, agree, from_row
from corpus.sheets import read_sheet
from labs.errors import InputError

FILE_COLUMN = {"file": ("file name", "file path", "path", "recording", "bvh", "bvh file")}
SEVERAL = "**/labels.*"  # the name that several sheets are kept under, as one zip


@dataclass(frozen=True)
class _Claim:
    """A row, and the files that it may mean."""

    sheet: str
    line: int
    path: str
    labels: Labels
    names: list[str]
    lacking: int  # how many of the path's folders the files lack
    ambiguous: bool

    @property
    def doubt(self) -> tuple[int, bool]:
        return self.lacking, self.ambiguous


def bundle(sheets: Mapping[str, bytes]) -> tuple[str, bytes]:
    """One name and content, for `from_sheet`, from the sheets that lie among the files."""
    if len(sheets) == 1:
        return next(iter(sheets.items()))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in sheets.items():
            archive.writestr(name, data)
    return SEVERAL, packed.getvalue()


def from_sheet(data: bytes, sheet_name: str, digests: Mapping[str, str]) -> Labelling:
    """Folders in `sheet_name` say where among the files the sheet lies."""
    if sheet_name == SEVERAL:
        archive = zipfile.ZipFile(io.BytesIO(data))
        sheets = sorted(archive.namelist())
        claims = [c for name in sheets for c in _claims(archive.read(name), name, digests, False)]
    else:
        claims = list(_claims(data, sheet_name, digests, True))
    result = _weigh(claims)
    if digests and not result.labels and not result.problems:
        first = f"'{claims[0].path}' is its first" if claims else "it has no rows"
        raise InputError(f"{sheet_name} names none of the files, such as '{min(digests)}': {first}")
    return result


def _own_folder(sheet: str, digests: Mapping[str, str]) -> str:
    """The nearest folder around the sheet that holds any of the files."""
    folders = (f"{folder}/" for folder in PurePosixPath(sheet).parents[:-1])
    return next((f for f in folders if any(name.startswith(f) for name in digests)), "")


def _claims(data: bytes, sheet: str, digests: Mapping[str, str], alone: bool) -> Iterator[_Claim]:
    """A sheet speaks of its own folder. One that is `alone` may also name files in others,
    though only with their folder where the same names recur from folder to folder."""
    try:
        rows = read_sheet(data, sheet, {**FILE_COLUMN, **FIELDS}, ["file"])
    except InputError as error:
        raise InputError(f"{sheet.removesuffix(PurePosixPath(sheet).name)}{error}") from None
    if rows and len(rows[0].cells) == 1:
        raise InputError(f"{sheet}: it has none of the columns {', '.join(FIELDS)}")
    folder = _own_folder(sheet, digests)
    own = {name.removeprefix(folder): d for name, d in digests.items() if name.startswith(folder)}
    rest = {name: d for name, d in digests.items() if alone and not name.startswith(folder)}
    near, far = FileIndex(own), FileIndex(rest)
    recur = {name.rpartition("/")[2] for name in own} & {name.rpartition("/")[2] for name in rest}
    for row in rows:
        try:
            labels = from_row(row)
        except InputError as error:
            raise InputError(f"{sheet}, line {row.line}: {error}") from None
        path = row.cells["file"]
        names, lacking = near.find(path)
        names = [folder + name for name in names]
        if not recur or "/" in path.replace("\\", "/").removeprefix("./"):
            others, fewer = far.find(path)
            if others and (not names or fewer < lacking):
                names, lacking = others, fewer
        ambiguous = len({digests[name] for name in names}) > 1
        yield _Claim(sheet, row.line, path, labels, names, lacking, ambiguous)


def _weigh(claims: list[_Claim]) -> Labelling:
    """Each file follows the rows that name it most exactly."""
    result, used = Labelling(), set()
    by_file: dict[str, list[_Claim]] = defaultdict(list)
    for claim in claims:
        for name in claim.names:
            best = by_file[name]
            if best and claim.doubt < best[0].doubt:
                best.clear()
            if not best or claim.doubt == best[0].doubt:
                best.append(claim)
    for name, best in by_file.items():
        used |= {(claim.sheet, claim.line) for claim in best}
        if problem := _problem(best):
            result.problems[name] = problem
        else:
            result.labels[name] = {k: v for c in reversed(best) for k, v in c.labels.items()}
    several = len({claim.sheet for claim in claims}) > 1
    for claim in claims:
        if (claim.sheet, claim.line) not in used:
            path = claim.path or f"(no file on line {claim.line})"
            result.missing.append(f"{path} ({claim.sheet})" if several else path)
    return result


def _problem(claims: list[_Claim]) -> str:
    first = claims[0]
    if first.ambiguous:
        return (
            f"line {first.line} of {first.sheet} could mean {first.names[0]} or {first.names[1]}: "
            "give its folder and suffix too"
        )
    distinct: list[_Claim] = []
    for claim in claims:
        if rival := next((c for c in distinct if not agree(c.labels, claim.labels)), None):
            if rival.sheet == claim.sheet:
                return f"lines {rival.line} and {claim.line} of the sheet disagree on it"
            one, other = (f"line {c.line} of {c.sheet}" for c in (rival, claim))
            return f"{one} and {other} disagree on it"
        if all(claim.labels != c.labels for c in distinct):
            distinct.append(claim)
    return ""
