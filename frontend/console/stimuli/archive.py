"""A corpus's stimuli as one zip, which is made as it is sent."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.urls import path

from corpus.models import Corpus
from frontend.console.stimuli.filtering import FilterForm, style_token
from frontend.downloads import attachment
from frontend.lookup import found
from labs import files
from labs.spreadsheets import write_csv
from studies.models import Stimulus
from studies.stimuli import keeping

HEADER = ("file", "actor", "emotion", "action", "trials", "seconds", "style", "made_up")
_LABELS = ("segment__recording__actor__code", "segment__emotion__name", "segment__action__name")


def opaque_name(key: str) -> str:
    return f"{key[:16]}.mp4"


class _Pipe(io.RawIOBase):
    """Holds what zipfile writes, until it is sent."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self.pieces.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        pieces, self.pieces = self.pieces, []
        return b"".join(pieces)


def _zipped(sheet: str, stored: dict[str, str]) -> Iterator[bytes]:
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        # A bare ZipInfo has a fixed date: a file's own would tell the order of rendering.
        archive.writestr(zipfile.ZipInfo("labels.csv"), sheet)
        for name, source in stored.items():
            entry, video = zipfile.ZipInfo(name), files.path(source)
            entry.file_size = video.stat().st_size
            with video.open("rb") as file, archive.open(entry, "w") as out:
                while block := file.read(2**20):
                    out.write(block)
                    yield pipe.drain()
    yield pipe.drain()


def _sheet(corpus: Corpus, stimuli: QuerySet[Stimulus], styles: dict[str, str]) -> str:
    columns = stimuli.order_by("key", "pk").values_list("key", "duration", "style", *_LABELS)
    rows = (
        [
            opaque_name(key),
            *(label or "" for label in labels),
            1 + further,
            round(seconds or 0, 3),
            styles.get(style_token(style)),
            corpus.synthetic,
        ]
        for key, seconds, style, *labels, further in columns.annotate(Count("sequels")).iterator()
    )
    write_csv(sheet := io.StringIO(), HEADER, rows)
    return sheet.getvalue()


def archive(request: HttpRequest, pk: int) -> HttpResponseBase:
    """The filtered videos under their opaque names, with a sheet that says what each shows."""
    corpus = found(request, Corpus, pk)
    filters = FilterForm(corpus, request.GET)
    shown = keeping.on_show(filters.stimuli())
    stored = {
        opaque_name(each.key): each.file_name
        for each in shown.only("key", "corpus").order_by("key").iterator()
    }
    body = _zipped(_sheet(corpus, shown, filters.style_names), stored)
    headers = {**attachment("stimuli.zip").headers, "Content-Type": "application/zip"}
    return StreamingHttpResponse(body, headers=headers)


urls = [path("corpora/<int:pk>/stimuli.zip", archive, name="stimuli-archive")]
