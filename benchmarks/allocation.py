"""The Emilya design, filled over HTTP on PostgreSQL by raters who arrive together."""

import os
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.services import postgres
from kinesphere import startup
from kinesphere.progress import bar

CLIPS, RATINGS, EACH = 664, 24, 16
AT_ONCE = 50


def _fill(folder: Path) -> dict[str, float]:
    from corpus.motion.synthetic import write_corpus
    from kinesphere.demo import import_corpus
    from kinesphere.simulation.crowd import Crowd, simulate
    from kinesphere.supervisor import Supervisor, free_port
    from studies import designing
    from studies.avatar.style import Style
    from studies.design import from_template
    from studies.ratings import ratings_of
    from studies.selection import Selection

    write_corpus(folder, actors=14, rate=30)
    with Supervisor() as workers:
        workers.start_workers()
        corpus = import_corpus(workers, folder, "Takes")
        # The clips are small, since only their allocation is measured.
        design = from_template("emilya", designing.emotions_of(corpus)).changed(
            ratings_per_clip=RATINGS, clips_per_rater=EACH, style=asdict(Style(128, 128, 10))
        )
        study = designing.create_study(corpus, "Emilya", design, Selection(most=CLIPS))
        assert study.job is not None
        workers.wait(study.job)
    designing.launch(study)
    pool, crowd = designing.pilot_pool(study), Crowd(careless=0.1, vanishing=0.2, at_once=AT_ONCE)
    with Supervisor() as web, bar("Raters") as progress:
        url, start = web.start_web(free_port(0)), time.monotonic()
        kinds = simulate(pool, url, crowd, progress)
        seconds = time.monotonic() - start
    valid = Counter(ratings_of(study, simulated=True).values_list("item", flat=True))
    items = list(pool.quotas.values_list("item", flat=True))
    return {
        "clips": len(items),
        "clips_off_target": sum(valid[item] != RATINGS for item in items),
        "valid_ratings": valid.total(),
        "raters": kinds.total(),
        "vanished": kinds["vanishing"],
        "excluded": pool.participants.exclude(exclusion="").count(),
        "seconds": round(seconds),
    }


def run() -> dict[str, float]:
    with TemporaryDirectory() as folder, postgres() as database:
        os.environ.update(KINESPHERE_HOME=f"{folder}/home", DATABASE_URL=database, REDIS_URL="")
        startup.open_database()
        return _fill(Path(folder, "takes"))
