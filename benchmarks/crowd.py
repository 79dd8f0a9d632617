"""All of a study's raters at once, videos included, while the workers render."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.stack import apart, running


def _measure(production: bool) -> dict[str, Any]:
    with TemporaryDirectory() as folder, running(Path(folder), production) as stack:
        from benchmarks import emilya
        from benchmarks.raters import Crowd, milliseconds
        from studies.avatar.style import Style
        from studies.stimuli import batches

        pool, raters = emilya.with_videos(production)
        batch = batches.start(pool.study.corpus, {}, Style(1920, 1080), "Large")
        crowd, rendered = Crowd(pool, stack.url), pool.study.corpus.stimuli.exclude(duration=None)
        before = rendered.count()
        seconds = asyncio.run(crowd.take(raters, raters))
        batch.refresh_from_db()
        assert batch.open, "the workers ran out of clips to render"
        return {
            "raters": crowd.finished,
            "errors": crowd.errors.total(),
            "kinds_of_error": dict(crowd.errors),
            **crowd.audit(),
            "clips_off_target": emilya.off_target(pool),
            "trials": len(crowd.acknowledged),
            "video_gb": round(crowd.video_bytes / 1e9, 2),
            "seconds": round(seconds),
            "rendered_meanwhile": rendered.count() - before,
            **{f"{kind}_p99_ms": milliseconds(each, 99) for kind, each in crowd.seconds.items()},
        }


def run() -> dict[str, Any]:
    production, embedded = apart(_measure, True), apart(_measure, False)
    errors = production["errors"] + embedded["errors"]
    return {**production, "errors": errors, "embedded": embedded}
