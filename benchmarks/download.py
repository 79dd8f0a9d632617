"""A million ratings from a real server on PostgreSQL: as one table, and by paging through JSON.

The study has Emilya's design, with its answers, playback evidence and demographics. Its rows are
made up, and written straight into the database. The peer is our own JSON list at its largest
page, on one kept connection, timed on its first pages. The client only counts rows on both sides.
"""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from benchmarks.services import Service
from benchmarks.stack import running

if TYPE_CHECKING:
    from corpus.models import Corpus
    from studies.models import Study

SIZES = (100_000, 1_000_000)
CLIPS, EACH = 8206, 16  # as many clips as Emilya has
PAGES = 50
EMOTIONS = ("anger", "anxiety", "joy", "neutral", "panic fear", "pride", "sadness", "shame")
KINDS_OF_ANSWER = 9973  # a prime, so that they fall differently on each rater


def _corpus() -> "Corpus":
    from corpus.models import Consent, Recording, Segment
    from labs.models import Lab
    from studies.models import Stimulus

    corpus = Lab.objects.create(name="Lab").corpora.create(name="Takes", synthetic=True)
    emotions = [corpus.emotions.create(name=name) for name in EMOTIONS]
    actions = [corpus.actions.create(name=f"action {n}") for n in range(7)]
    actors = [
        corpus.actors.create(name=f"{n}", code=f"A{n:03}", consent=Consent.RATING)
        for n in range(11)
    ]
    recordings = Recording.objects.bulk_create(
        Recording(corpus=corpus, actor=actors[n % 11], digest=f"{n}", rate=120, frames=600)
        for n in range(CLIPS)
    )
    segments = Segment.objects.bulk_create(
        Segment(recording=each, start=0, stop=600, emotion=emotions[n % 8], action=actions[n % 7])
        for n, each in enumerate(recordings)
    )
    Stimulus.objects.bulk_create(Stimulus(corpus=corpus, segment=each) for each in segments)
    return corpus


def _study(corpus: "Corpus", ratings: int) -> "Study":
    from django.db import connection
    from django.utils import timezone

    from kinesphere.simulation.eye import at_random
    from studies.design import from_template
    from studies.design.model import cleaned
    from studies.models import Item, Participant
    from studies.running.evidence import EVIDENCE

    design, draw, now = from_template("emilya", EMOTIONS), random.Random(0), timezone.now()
    study = corpus.studies.create(title="Emilya", design=design.dump(), state="closed")
    shared = {"study": study, "pool": study.pools.create(name="Crowd"), "state": "finished"}
    shared |= {"seen_at": now, "finished_at": now, "withdraw_by": now.date()}
    items = Item.objects.bulk_create(Item(study=study, stimulus=s) for s in corpus.stimuli.all())

    def answers(questions: Any) -> Any:
        return cleaned(questions, at_random(questions, draw))

    people = (
        Participant(demographics=answers(design.demographics), **shared)
        for _ in range(ratings // EACH)
    )
    Participant.objects.bulk_create(people, 5000)
    kinds = [
        {"n": n, "answers": answers(design.questions)}
        | {"playback": {name: draw.randrange(9000 if "_ms" in name else 3) for name in EVIDENCE}}
        for n in range(KINDS_OF_ANSWER)
    ]
    with connection.cursor() as cursor:
        cursor.execute("SET session_replication_role = replica")  # no check of each foreign key
        # Fifty raters are at work at a time, so one rater's rows do not lie together.
        cursor.execute(
            """INSERT INTO studies_trial (participant_id, item_id, stimulus_id, role, position,
                    spare, answers, playback, rated_at)
                SELECT p.id, i.id, i.stimulus_id, 'rating', place, false, k.answers, k.playback,
                    clock_timestamp()
                FROM studies_participant p CROSS JOIN generate_series(1, %(each)s) place
                JOIN studies_item i ON i.id = %(first)s + (p.id * 7919 + place * 499) %% %(clips)s
                JOIN jsonb_to_recordset(%(kinds)s) k(n int, answers jsonb, playback jsonb)
                    ON k.n = (p.id * %(each)s + place) %% %(count)s
                WHERE p.study_id = %(study)s ORDER BY p.id / 50, place, p.id""",
            {"each": EACH, "first": items[0].pk, "clips": CLIPS, "study": study.pk}
            | {"kinds": json.dumps(kinds), "count": len(kinds)},
        )
        cursor.execute("VACUUM ANALYZE")
    return study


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
        from labs.models import Role, User
        from labs.tokens import create_token

        corpus, user = _corpus(), User.objects.create(email="analyst@example.org")
        user.memberships.create(lab=corpus.lab, role=Role.EXPERIMENTER)
        stems = [f"/api/v1/studies/{_study(corpus, size).pk}/ratings" for size in SIZES]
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
