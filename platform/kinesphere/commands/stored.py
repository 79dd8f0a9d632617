"""What the commands that work on a stored corpus share."""

from argparse import Namespace
from typing import TYPE_CHECKING

from labs.errors import InputError

if TYPE_CHECKING:
    from corpus.models import Corpus


def named_corpus(options: Namespace) -> "Corpus":
    """The one that `--corpus` and `--lab` mean. The demo's lab counts only if no other has it."""
    from corpus.importing.staging import find_corpus
    from corpus.models import Corpus
    from labs.accounts import pick_lab
    from labs.models import Lab

    labs = [pick_lab(options.lab)] if options.lab else list(Lab.objects.all())
    found = [corpus for lab in labs if (corpus := find_corpus(lab, options.corpus))]
    found = [corpus for corpus in found if not corpus.lab.demo] or found
    if len(found) > 1:
        names = ", ".join(corpus.lab.name for corpus in found)
        raise InputError(f"say which lab with --lab; that corpus is in: {names}")
    if not found:
        names = ", ".join(corpus.name for corpus in Corpus.objects.filter(lab__in=labs))
        raise InputError(f"there is no corpus '{options.corpus}'; there are: {names or 'none'}")
    return found[0]
