"""Progress bars, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def bar(title: str, announce: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of the work done and its total.

    Where there is no terminal it is silent or, with `announce`, prints a line when it ends.
    """
    if not sys.stderr.isatty():
        start = time.monotonic()
        yield lambda done, total: None
        if announce:
            print(f"{title}: {time.monotonic() - start:.0f} s", file=sys.stderr)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    title_column = TextColumn("{task.description:<40.40}", markup=False)
    columns = (title_column, BarColumn(30), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=not announce) as display:
        task = display.add_task(title, total=None)
        yield lambda done, total: display.update(task, completed=done, total=total or None)
        display.update(task, completed=1, total=1)
