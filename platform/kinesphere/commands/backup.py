"""Write the database and the stored files to one archive, while studies go on."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from kinesphere import startup
from kinesphere.commands import Outcome
from kinesphere.progress import bar

EXAMPLE = "kinesphere-monday.tar"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("archive", type=Path, metavar="ARCHIVE", help="a new file")


def run(options: Namespace) -> Outcome:
    startup.load()
    from django.template.defaultfilters import filesizeformat

    from kinesphere.backups import secret
    from kinesphere.backups.writing import back_up

    with bar("Back up") as progress:
        totals = back_up(options.archive, progress)
    size, has_key = options.archive.stat().st_size, bool(secret.made_here())
    text = (
        f"Wrote {totals.rows:,} rows and {totals.files:,} files to {options.archive} "
        f"({filesizeformat(size)}).\nIt is not encrypted, and holds names"
    )
    text += " and the secret key." if has_key else ". Keep KINESPHERE_SECRET_KEY as well."
    data = {"archive": str(options.archive), "bytes": size, "secret_key": has_key}
    return Outcome(data | vars(totals), text)
