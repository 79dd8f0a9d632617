"""Each command, in a process of its own, from its start to its end."""

import os
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.interfaces.changes import SHEET, TAKES, TREES
from benchmarks.interfaces.timing import Site
from kinesphere.cli import COMMANDS

_TAKE = f"{TAKES}/synthetic-01_walk_joy_1.bvh"
_PATTERN = "{actor}_{action}_{emotion}_{take}.bvh"
# These do not read the installation. Each runs twice, since the first run may compile.
ALONE = (
    "--help",
    f"convert {_TAKE} -o take.csv",
    f"features {_TAKE} -o features.csv",
    f"render {_TAKE} -o take.mp4",
    f"segment {_TAKE} --by cycles",
)
INSTALLED = (
    "check",
    "sample samples",
    "link --email owner@example.org",
    f"import {TAKES} --corpus Third",
    f"label --corpus 'Made up' --pattern {_PATTERN} --preview",
    "simulate --study 1 --raters 10",
    f"agreement {SHEET} -o report",
    f"classify --corpus 'Made up' --method forest --trees {TREES}",
    "backup backup.tar",
    "restore backup.tar",
)


def _run(site: Site, line: str) -> None:
    command = [str(Path(sys.executable).with_name("kinesphere")), *shlex.split(line)]
    elsewhere = {"KINESPHERE_HOME": str(site.folder / "restored")}
    settings = os.environ | elsewhere if line.startswith("restore") else None
    done = subprocess.run(command, cwd=site.folder, env=settings, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"kinesphere {line}: {done.stderr[-500:]}")


def run_all(site: Site, alone_too: bool) -> list[str]:
    """Gives the commands that failed, and those that it does not run."""
    failed = []
    for line in (*(ALONE if alone_too else ()), *INSTALLED):
        try:
            with site.timed("command", line) as timing:
                _run(site, line)
        except RuntimeError as failure:
            failed.append(str(failure))
        else:
            if line in ALONE:
                site.again(timing, partial(_run, site, line))
    site.web.kill()
    with site.timed("command", "serve, until it answers") as timing:
        site.web.start()
    timing.cpu = sum(sum(each.cpu_times()[:2]) for each in site.web.family())
    return failed + sorted(
        {*COMMANDS} - {"serve", *(line.split()[0] for line in (*ALONE, *INSTALLED))}
    )
