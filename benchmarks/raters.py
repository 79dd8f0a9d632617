"""Many raters in one process, each making the requests that the runner makes in a browser.

Import it once Django is set up.
"""

import asyncio
import json
import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from random import Random
from typing import Any

import aiohttp
import numpy as np
from django.urls import reverse

from kinesphere.simulation.eye import at_random
from studies.design.model import cleaned
from studies.models import Pool, Trial

PATIENCE_SECONDS = 120
PLAYBACK = {"load_ms": 120, "watch_ms": 5000, "answer_ms": 25_000, "replays": 0, "width": 640}
_STATE = re.compile(rb'<script id="state" type="application/json">(.*?)</script>')


def some_answers(pool: Pool, count: int = 200) -> list[dict[str, Any]]:
    random, questions = Random(0), pool.study.plan.questions
    return [{**at_random(questions, random), "_playback": PLAYBACK} for _ in range(count)]


def milliseconds(seconds: list[float], percentile: int) -> float:
    return round(1000 * float(np.percentile(seconds, percentile)), 1)


@dataclass
class Crowd:
    pool: Pool
    url: str
    videos: bool = True
    pause: float = 0  # mean seconds over a clip
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: Counter[str] = field(default_factory=Counter)
    acknowledged: dict[tuple[str, int], dict[str, Any]] = field(default_factory=dict)
    video_bytes: int = 0
    finished: int = 0

    def __post_init__(self) -> None:
        self._random, self._answers = Random(1), some_answers(self.pool)
        self._about = json.dumps(at_random(self.pool.study.plan.demographics, self._random))
        self._entry = self.url + reverse("enter", args=[self.pool.code])

    async def _insist(
        self, browser: aiohttp.ClientSession, kind: str, address: str, body: object = None
    ) -> tuple[str, bytes]:
        """Like the runner, it asks again until it is answered. Each failure counts as an error."""
        start, wait = time.perf_counter(), 0.5
        while time.perf_counter() < start + 2 * PATIENCE_SECONDS:
            try:
                async with browser.request("POST" if body else "GET", address, data=body) as answer:
                    content = await answer.read()
                if answer.status == 200:
                    self.seconds[kind].append(time.perf_counter() - start)
                    return str(answer.url), content
                self.errors[f"{kind}: {answer.status}"] += 1
            except (aiohttp.ClientError, TimeoutError) as error:
                self.errors[f"{kind}: {type(error).__name__}"] += 1
            await asyncio.sleep(wait)
            wait = min(2 * wait, 5)
        raise TimeoutError(f"no answer to a request of the kind '{kind}': {self.errors}")

    async def _visit(self, browser: aiohttp.ClientSession) -> None:
        await self._insist(browser, "link", self._entry)
        consent = {"consent": "1", "adult": "1"}
        session, page = await self._insist(browser, "entry", self._entry, consent)
        if not _STATE.search(page):
            self.errors["turned away"] += 1
            return
        state = json.loads(
            (await self._insist(browser, "about", f"{session}about", self._about))[1]
        )
        while state["trials"]:
            trial = state["trials"][0]
            if self.videos:
                video = (await self._insist(browser, "video", session + trial["video"]))[1]
                self.video_bytes += len(video)
                if video[4:8] != b"ftyp":
                    self.errors["not a video"] += 1
            if self.pause:
                await asyncio.sleep(self._random.uniform(0, 2 * self.pause))
            given = {**self._random.choice(self._answers), "instructed": trial["instructed"]}
            sent = session + trial["answer"], json.dumps(given)
            state = json.loads((await self._insist(browser, "trial", *sent))[1])
            key = session.split("/")[-2], int(trial["answer"].split("/")[1])
            if key in self.acknowledged:
                self.errors["asked twice"] += 1
            self.acknowledged[key] = given
        await self._insist(browser, "end", session)
        self.finished += 1

    async def take(self, raters: int, at_once: int) -> float:
        """The seconds that they took."""
        room, start = asyncio.Semaphore(at_once), time.perf_counter()
        patience = aiohttp.ClientTimeout(total=PATIENCE_SECONDS)

        async def rater() -> None:
            jar = aiohttp.CookieJar(unsafe=True)  # which lets it keep an IP address's cookies
            async with room, aiohttp.ClientSession(cookie_jar=jar, timeout=patience) as browser:
                await self._visit(browser)

        await asyncio.gather(*(rater() for _ in range(raters)))
        return time.perf_counter() - start

    def audit(self) -> dict[str, int]:
        """What the server has stored, against what it acknowledged."""
        rated = Trial.objects.filter(participant__pool=self.pool).exclude(rated_at=None)
        rows = list(rated.values_list("participant__token", "position", "answers"))
        stored = {(token, position): answers for token, position, answers in rows}
        questions = self.pool.study.plan.questions
        return {
            "lost_ratings": sum(
                stored.get(key) != cleaned(questions, given)
                for key, given in self.acknowledged.items()
            ),
            "duplicates": len(rows) - len(stored.keys() & self.acknowledged.keys()),
            "extra_participants": self.pool.participants.count() - self.finished,
        }
