"""A million ratings from a real server on PostgreSQL: as one table, and by paging through JSON.

The study has Emilya's design, with its answers, playback evidence and demographics. Its rows are
made up, and written straight into the database. The peer is our own JSON list at its largest
page, on one kept connection, timed on its first pages. The client only counts rows on both sides.
"""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any
from urllib.parse import urlsplit

from benchmarks.services import Service
from benchmarks.stack import running

SIZES = (100_000, 1_000_000)
CLIPS = 10_000  # which divides both, so that every rating is valid
PAGES = 50


class _Client:
    def __init__(self, web: Service, token: str) -> None:
        self.web, self.headers = web, {"Authorization": f"Bearer {token}"}
        self.connection = HTTPConnection(urlsplit(web.url).netloc, timeout=300)

    def open(self, address: str) -> Any:
        self.connection.request("GET", address.removeprefix(self.web.url), headers=self.headers)
        response = self.connection.getresponse()
        assert response.status == 200, response.read()
        return response

    def csv(self, stem: str) -> int:
        response = self.open(f"{stem}.csv")
        return sum(piece.count(b"\n") for piece in iter(lambda: response.read(2**20), b"")) - 1

    def parquet(self, stem: str) -> int:
        from pyarrow.parquet import read_metadata

        return int(read_metadata(BytesIO(self.open(f"{stem}.parquet").read())).num_rows)

    def pages(self, stem: str) -> int:
        address, rows = f"{stem}/?page_size=1000", 0
        for _ in range(PAGES):
            page = self.open(address).read()
            address = json.loads(page[: page.index(b',"results"')] + b"}")["next"]
            rows += page.count(b'{"rater":')
        return rows

    def measured(self, way: str, stem: str) -> tuple[int, float, float]:
        """The rows, the seconds, and the peak of the server's largest process in MB."""
        family, done = self.web.family(), Event()

        def peak() -> float:
            most = 0
            while not done.wait(0.02):
                most = max(most, *(each.memory_info().rss for each in family))
            return most / 2**20

        with ThreadPoolExecutor(1) as watcher:
            watching, start = watcher.submit(peak), time.perf_counter()
            try:
                rows = getattr(self, way)(stem)
            finally:
                done.set()
            return rows, time.perf_counter() - start, watching.result()


def run() -> dict[str, Any]:
    figures: dict[str, Any] = {}
    with TemporaryDirectory(dir="/tmp") as folder, running(Path(folder), production=True) as stack:
        from benchmarks.large.clips import made_up_corpus
        from benchmarks.large.ratings import filled_study
        from labs.models import Lab, Role, User
        from labs.tokens import create_token

        corpus = made_up_corpus(Lab.objects.create(name="Lab"), CLIPS)
        user = User.objects.create(email="analyst@example.org")
        user.memberships.create(lab=corpus.lab, role=Role.EXPERIMENTER)
        studies = [filled_study(corpus, CLIPS, size) for size in SIZES]
        stems = [f"/api/v1/studies/{study.pk}/ratings" for study in studies]
        client = _Client(stack.services["web"], create_token(user, "Benchmark", "read"))
        for warming in (".csv?rater=1", ".parquet?rater=1", "/"):
            client.open(stems[0] + warming).read()
        rates = {}
        for size, stem in zip(SIZES, stems, strict=True):
            for way in ("csv", "parquet"):
                rows, seconds, peak = client.measured(way, stem)
                assert rows == size
                rates[way] = rows / seconds
                print(f"{way}: {rows:,} ratings in {seconds:.1f} s, peak {peak:.0f} MB", flush=True)
                figures[f"peak_mb_{size}"] = max(figures.get(f"peak_mb_{size}", 0), round(peak))
        rows, seconds, _ = client.measured("pages", stems[-1])
        rates["json"] = rows / seconds
        print(f"JSON pages: {rows:,} ratings in {seconds:.1f} s")
    slower = min(rates["csv"], rates["parquet"])
    figures |= {f"{way}_rows_a_second": round(rate) for way, rate in rates.items()}
    return {"vs_json_paging": round(slower / rates["json"], 1), **figures}
