"""The Emilya design, filled over HTTP on PostgreSQL by raters of whom some vanish or cheat."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.stack import running
from kinesphere.progress import bar

AT_ONCE = 50


def run() -> dict[str, float]:
    with TemporaryDirectory() as folder, running(Path(folder), production=True) as stack:
        from benchmarks import emilya
        from kinesphere.simulation.crowd import Crowd, simulate
        from studies import designing
        from studies.ratings import ratings_of

        corpus = emilya.made_up_corpus(emilya.CLIPS)
        pool = designing.pilot_pool(emilya.launched(corpus, emilya.CLIPS, emilya.THUMBNAIL))
        crowd, start = Crowd(careless=0.1, vanishing=0.2, at_once=AT_ONCE), time.monotonic()
        with bar("Raters") as progress:
            kinds = simulate(pool, stack.url, crowd, progress)
        return {
            "seconds": round(time.monotonic() - start),
            "clips": pool.quotas.count(),
            "clips_off_target": emilya.off_target(pool),
            "valid_ratings": ratings_of(pool.study, simulated=True).count(),
            "raters": kinds.total(),
            "vanished": kinds["vanishing"],
            "excluded": pool.participants.exclude(exclusion="").count(),
        }
