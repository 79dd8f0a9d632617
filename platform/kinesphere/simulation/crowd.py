"""A crowd of made-up raters takes a study."""

import json
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from datetime import timedelta
from functools import partial
from random import Random

from django.db.models import F, Sum
from django.urls import reverse

from kinesphere.simulation.browsers import Fetch, over_http
from kinesphere.simulation.eye import Eye, at_random
from studies.models import Participant, Pool, Trial
from studies.running import monitor
from studies.running.places import LACKING, release_lapsed

# Raters are sent until the pool is full, but never more than this many times what it first needed.
MOST_ROUNDS = 20

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Crowd:
    careless: float = 0  # shares of the raters
    vanishing: float = 0
    at_once: int = 1
    raters: int | None = None  # at most
    seed: int = 0


def _visit(pool: Pool, browser: Callable[[], Fetch], eye: Eye, crowd: Crowd, number: int) -> str:
    """One rater's visit. It says which kind they were, or that they were turned away."""
    random, fetch = Random(f"{crowd.seed}/{number}"), browser()
    entry = reverse("enter", args=[pool.code])
    fetch(entry, None)
    session, _ = fetch(entry, "consent=1&adult=1")
    if session == entry:
        return "turned_away"
    own = Trial.objects.filter(participant__token=session.split("/")[-2])
    trials = list(own.select_related("item", "stimulus").order_by("position"))
    shares = [crowd.careless, crowd.vanishing, 1 - crowd.careless - crowd.vanishing]
    (kind,) = random.choices(["careless", "vanishing", "careful"], shares)
    about = json.dumps(at_random(pool.study.plan.demographics, random))
    state = json.loads(fetch(f"{session}about", about)[1])
    for trial in trials[: random.randrange(len(trials)) if kind == "vanishing" else None]:
        shown, answer = state["trials"][0], eye.careless if kind == "careless" else eye.careful
        fetch(session + shown["video"], None)
        state = json.loads(fetch(session + shown["answer"], json.dumps(answer(trial, random)))[1])
    return kind


def _after_the_wait(pool: Pool) -> int:
    """The ratings that are lacking once the vanished have lapsed, by ageing their answers."""
    wait = timedelta(minutes=pool.study.plan.reservation_minutes)
    pool.participants.filter(state=Participant.State.ACTIVE).update(seen_at=F("seen_at") - wait)
    release_lapsed(pool)
    return int(pool.quotas.aggregate(lacking=Sum(LACKING, default=0))["lacking"])


def simulate(pool: Pool, url: str, crowd: Crowd, progress: Progress) -> Counter[str]:
    """Send raters to the server at `url`."""
    return send(pool, partial(over_http, url), crowd, progress)


def send(
    pool: Pool, browser: Callable[[], Fetch], crowd: Crowd, progress: Progress
) -> Counter[str]:
    """Send waves of raters, each in a new browser, until the pool is full; count them by kind."""
    assert pool.simulated
    design, eye, kinds = pool.study.plan, Eye(pool.study, Random(crowd.seed)), Counter[str]()
    earlier = pool.participants.count()
    clips = pool.quotas.values("item__stimulus__segment").distinct().count()
    per_rater = min(design.clips_per_rater, clips)
    needed = pool.quotas.count() * design.ratings_per_clip // per_rater + 1
    most, visit = crowd.raters or MOST_ROUNDS * needed, partial(_visit, pool, browser, eye, crowd)
    threads = ThreadPoolExecutor(crowd.at_once)
    each = threads.map if crowd.at_once > 1 else map
    try:
        while kinds.total() < most:
            lacking = _after_the_wait(pool)
            first = earlier + kinds.total()
            size = min(-(-max(1, lacking) // per_rater), most - kinds.total())
            wave = Counter[str]()
            for kind in each(visit, range(first, first + size)):
                wave[kind] += 1
                if wave.total() % crowd.at_once == 0 or wave.total() == size:
                    progress(*astuple(monitor.progress(pool)))
            del wave["turned_away"]
            if not wave:
                break
            kinds += wave
    finally:
        threads.shutdown(cancel_futures=True)
    return kinds
