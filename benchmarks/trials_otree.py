"""The same study in oTree 6, as a live page: its fastest way to store a trial."""

import asyncio
import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import aiohttp
import psycopg2

from benchmarks.peers import peer_python
from benchmarks.services import Service, free_port, listens, postgres

VERSION = "6.0.15"
# Each rater is a group alone, since a live message reads the whole group. Clips are not allocated,
# answers are not checked, and the session is made before the clock starts: all in oTree's favour.
PROJECT = {
    "settings.py": """
SESSION_CONFIGS = [dict(name="rating", app_sequence=["rating"], num_demo_participants=1)]
SESSION_CONFIG_DEFAULTS = dict(real_world_currency_per_point=1, participation_fee=0)
LANGUAGE_CODE, REAL_WORLD_CURRENCY_CODE, SECRET_KEY = "en", "GBP", "benchmark"
""",
    "_static/empty.css": "",
    "rating/Consent.html": "{{ block content }}{{ next_button }}{{ endblock }}",
    "rating/Rate.html": "{{ block content }}{{ next_button }}{{ endblock }}",
    "rating/__init__.py": """
import json
from otree.api import *

class C(BaseConstants):
    NAME_IN_URL, PLAYERS_PER_GROUP, NUM_ROUNDS = "rating", None, 1

class Subsession(BaseSubsession): pass
class Group(BaseGroup): pass
class Player(BasePlayer): pass

class Rating(ExtraModel):
    player = models.Link(Player)
    position = models.IntegerField()
    answers = models.LongStringField()

def creating_session(subsession):
    subsession.set_group_matrix([[player] for player in subsession.get_players()])

class Consent(Page): pass

class Rate(Page):
    @staticmethod
    def live_method(player, data):
        Rating.create(player=player, position=data["position"], answers=json.dumps(data["answers"]))
        return {player.id_in_group: {"next": data["position"] + 1}}

page_sequence = [Consent, Rate]
""",
}
_SOCKET = re.compile(r"""/live\?[^"']+""")


@contextmanager
def _server(database: str) -> Iterator[str]:
    programs = peer_python("otree", f"otree=={VERSION}", "psycopg2-binary").parent
    with TemporaryDirectory() as folder:
        for name, text in PROJECT.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text)
        port, path = free_port(), f"{programs}{os.pathsep}{os.environ['PATH']}"
        settings = {"DATABASE_URL": database, "OTREE_PRODUCTION": "1", "PATH": path}
        command = [programs / "otree", "prodserver", f"127.0.0.1:{port}"]
        options: dict[str, Any] = {"cwd": folder, "env": {**os.environ, **settings}}
        with Service(command, ready=partial(listens, port), **options):
            yield f"http://127.0.0.1:{port}"


async def _take(
    url: str, raters: int, at_once: int, trials: int, answers: list[dict[str, Any]]
) -> tuple[float, list[float]]:
    async with aiohttp.ClientSession() as admin:
        wanted = {"session_config_name": "rating", "num_participants": raters}
        async with admin.post(f"{url}/api/sessions", json=wanted) as made:
            link = (await made.json())["session_wide_url"]
    room, seconds, begun = asyncio.Semaphore(at_once), list[float](), time.perf_counter()

    async def rater(number: int) -> None:
        async with room, aiohttp.ClientSession(raise_for_status=True) as browser:
            async with browser.get(link) as consent:
                await consent.read()
            async with browser.post(consent.url) as page:
                (address,) = _SOCKET.findall(await page.text())
            async with browser.ws_connect(url + unescape(address)) as live:
                for position in range(trials):
                    given = answers[(number + position) % len(answers)]
                    message = json.dumps({"position": position, "answers": given})
                    start = time.perf_counter()
                    await live.send_str(message)
                    assert (await live.receive_json())["otree_success"]
                    seconds.append(time.perf_counter() - start)
            async with browser.post(page.url) as end:
                await end.read()

    await asyncio.gather(*map(rater, range(raters)))
    return time.perf_counter() - begun, seconds


def measure(
    raters: int, at_once: int, trials: int, answers: list[dict[str, Any]]
) -> tuple[float, list[float]]:
    """The seconds that all took, and those of each trial."""
    with postgres() as database, _server(database) as url:
        asyncio.run(_take(url, at_once, at_once, 2, answers))  # warms it up
        whole, each = asyncio.run(_take(url, raters, at_once, trials, answers))
        with closing(psycopg2.connect(database)) as connection, connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM rating_rating")
            assert cursor.fetchone() == (len(each) + 2 * at_once,)
    return whole, each
