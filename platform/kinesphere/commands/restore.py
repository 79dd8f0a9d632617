"""Fill an empty installation from a backup, whatever its database and storage."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from kinesphere import startup
from kinesphere.commands import Outcome
from kinesphere.progress import bar

EXAMPLE = "kinesphere-monday.tar"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("archive", type=Path, metavar="ARCHIVE", help="from `kinesphere backup`")


def run(options: Namespace) -> Outcome:
    startup.load()
    from kinesphere.backups.restoring import restore
    from labs import presence

    # A server that starts meanwhile waits, and a second restore finds the installation filled.
    with presence.holding("migration", alone=True), bar("Restore") as progress:
        restored = restore(options.archive, progress)
    text = f"Restored {restored.rows:,} rows and {restored.files:,} files."
    if restored.withdrawn:
        text += f"\nWithdrawals that later backups show were repeated: {restored.withdrawn:,}."
    text += f"\nWhoever withdrew after {restored.known_until} must do so again."
    return Outcome(vars(restored), "\n".join([text, *restored.notes]))
