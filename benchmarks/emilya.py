"""Studies of Emilya's design (Fourati 8.2) on made-up clips. Import it once Django is set up."""

from collections import Counter
from dataclasses import asdict
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

from corpus.models import Corpus
from corpus.motion.synthetic import ACTIONS, EMOTIONS, write_corpus
from kinesphere.demo import import_corpus
from kinesphere.supervisor import Supervisor
from studies import designing
from studies.avatar.style import Style
from studies.design import from_template
from studies.models import Pool, Study
from studies.ratings import valid_ratings
from studies.selection import Selection

CLIPS, RATINGS, EACH = 664, 24, 16
THUMBNAIL = Style(128, 128, 10)  # for where no video is fetched


def made_up_corpus(clips: int) -> Corpus:
    """Workers must be running, here and for `launched`."""
    with TemporaryDirectory() as folder:
        write_corpus(Path(folder), actors=ceil(clips / len(ACTIONS) / len(EMOTIONS)), rate=30)
        return import_corpus(Supervisor(sweeps=False), Path(folder), "Takes")


def launched(corpus: Corpus, clips: int, style: Style, ratings: int = RATINGS) -> Study:
    design = from_template("emilya", designing.emotions_of(corpus)).changed(
        ratings_per_clip=ratings, clips_per_rater=EACH, style=asdict(style)
    )
    study = designing.create_study(corpus, "Emilya", design, Selection(most=clips))
    assert study.job is not None
    Supervisor(sweeps=False).wait(study.job)
    designing.launch(study)
    # All the raters come from one address.
    study.pools.update(settings={"per_hour": 100_000})
    return study


def off_target(pool: Pool) -> int:
    """How many clips have more or fewer valid ratings than the design asks for."""
    valid = Counter(valid_ratings().filter(participant__pool=pool).values_list("item", flat=True))
    items = pool.quotas.values_list("item", flat=True)
    return sum(valid[item] != pool.study.plan.ratings_per_clip for item in items)


def with_videos(production: bool) -> tuple[Pool, int]:
    """A study with stimuli of the usual size, and how many raters fill it: 996, or 200."""
    clips, ratings = (CLIPS, RATINGS) if production else (128, 25)
    study = launched(made_up_corpus(clips), clips, Style(), ratings)
    return study.pools.get(), clips * ratings // EACH
