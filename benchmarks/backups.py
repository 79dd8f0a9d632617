"""`python -m benchmarks.backups` times backup and restore on made-up rows of Emilya's number.

Each step is the real command, in a process of its own. Its CPU time leaves out the server's.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.services import postgres

CLIPS, RATERS, TRIALS = 82_000, 1000, 160


def _repeat(row: Any, count: int, **varied: Callable[[int], Any]) -> None:
    """Save `row` with the id 1, and copies with the ids up to `count`."""
    from django.db import connection

    row.save()
    table, varied = row._meta.db_table, {"id": lambda pk: pk, **varied}
    same = ", ".join(f'"{f.column}"' for f in row._meta.fields if f.column not in varied)
    names, marks = ", ".join(f'"{name}"' for name in varied), ", ".join("?" * len(varied))
    connection.connection.executemany(
        f"INSERT INTO {table} ({names}, {same}) SELECT {marks}, {same} FROM {table} WHERE id = 1",
        ([value(pk) for value in varied.values()] for pk in range(2, count + 1)),
    )


def _fill() -> None:
    from django.utils import timezone

    from analysis.models import FeatureVector
    from corpus.models import ImportFile, Recording, Segment
    from labs.models import Lab
    from studies.models import Item, Participant, Stimulus, Trial

    chance, now = random.Random(0), timezone.now()

    def digest(_: int) -> str:
        return chance.randbytes(32).hex()

    def answers(_: int) -> str:
        return json.dumps({f"question_{n}": chance.randint(1, 5) for n in range(15)})

    corpus = Lab.objects.create(name="Lab").corpora.create(name="Made up", synthetic=True)
    take = Recording(corpus=corpus, actor=corpus.actors.create(), rate=120, frames=660)
    take.oriented = [True] * 22
    _repeat(take, CLIPS, digest=digest, motion_digest=digest, source_name="take{}.bvh".format)
    _repeat(ImportFile(batch=corpus.imports.create()), CLIPS, digest=digest, name=str)
    _repeat(Segment(recording=take, start=0, stop=660, whole=True), CLIPS, recording_id=int)
    vector = FeatureVector(segment_id=1, feature_set="mlbns", version=1, values=b"")
    _repeat(vector, CLIPS, segment_id=int, values=lambda _: chance.randbytes(114 * 8))
    study = corpus.studies.create(design={})
    _repeat(Stimulus(corpus=corpus, segment_id=1), 6640, segment_id=int, key=digest)
    _repeat(Item(study=study, stimulus_id=1), 6640, stimulus_id=int)
    rater = Participant(study=study, pool=study.pools.create(), seen_at=now, withdraw_by=now.date())
    _repeat(rater, RATERS, token=str)
    _repeat(
        Trial(participant=rater, item_id=1, stimulus_id=1, position=0, answers={}, rated_at=now),
        RATERS * TRIALS,
        participant_id=lambda pk: (pk - 1) // TRIALS + 1,
        position=lambda pk: (pk - 1) % TRIALS,
        answers=answers,
        **dict.fromkeys(("item_id", "stimulus_id"), lambda pk: (pk - 1) % 6640 + 1),
    )


def _timed(home: Path, database: str, *arguments: str | Path) -> dict[str, float]:
    command = [Path(sys.executable).with_name("kinesphere"), *arguments, "--json"]
    settings = {**os.environ, "KINESPHERE_HOME": str(home), "DATABASE_URL": database}
    start = time.perf_counter()
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE) as child:
        assert child.stdout
        outcome = json.load(child.stdout)
        usage = os.wait4(child.pid, 0)[2]
    return {
        "rows": outcome["rows"],
        "seconds": round(time.perf_counter() - start, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_mb": usage.ru_maxrss // 1024,
    }


def run() -> dict[str, Any]:
    with TemporaryDirectory() as name, postgres() as database:
        folder = Path(name)
        os.environ.update(KINESPHERE_HOME=f"{name}/a", DATABASE_URL="", KINESPHERE_S3_URL="")
        from django.db import transaction

        from kinesphere import startup

        startup.open_database()
        with transaction.atomic():
            _fill()
        return {
            "backup_sqlite": _timed(folder / "a", "", "backup", folder / "a.tar"),
            "restore_postgres": _timed(folder / "b", database, "restore", folder / "a.tar"),
            "backup_postgres": _timed(folder / "b", database, "backup", folder / "b.tar"),
            "restore_sqlite": _timed(folder / "c", "", "restore", folder / "b.tar"),
            "archive_mb": (folder / "a.tar").stat().st_size // 10**6,
        }


if __name__ == "__main__":
    print(json.dumps(run()))
