"""The perception report: Fourati's chapter 8 for any ratings, and what reviewers now ask for."""

from collections.abc import Callable

from threadpoolctl import threadpool_limits

from analysis.reports.model import Report, Section, plain
from analysis.reports.perception import methods, models, profiles, recognition, reliability
from analysis.reports.perception.basis import Basis, grouped
from analysis.reports.wording import listed
from labs.errors import InputError

__all__ = ["Basis", "perception_report"]

_SECTIONS: tuple[Callable[[Basis], Section | list[Section] | None], ...] = (
    recognition.by_clip,
    profiles.cue_profiles,
    recognition.by_rating,
    profiles.option_profiles,
    recognition.by_action_and_actor,
    reliability.reliability,
    recognition.other_views,
    profiles.contrasts,
    models.regressions,
    models.from_cues,
    models.side_by_side,  # after the cue model, which it uses
    models.features,
    methods.raters,
    recognition.each_clip,
    methods.methods,
)


def perception_report(
    basis: Basis, title: str, made_up: str = "", progress: Callable[[int, int], None] | None = None
) -> Report:
    frame = basis.given.frame
    if frame.empty or not basis.given.questions:
        raise InputError("There are no ratings to analyse yet.")
    emotions = grouped(frame, "intended")[1]
    options = basis.given.label.options if basis.given.label else []
    for name in filter(
        None, [basis.reference, *(label for group in basis.merge for label in group)]
    ):
        known = emotions if name is basis.reference else emotions + options
        if name.casefold() not in map(str.casefold, known):
            raise InputError(f"'{name}' is none of the intended emotions: {listed(emotions)}")
    basis.summary |= {
        "ratings": len(frame),
        "raters": frame["rater"].nunique() if basis.given.has("rater") else None,
        "clips": len(basis.clips),
        **dict.fromkeys(("hit_rate", "accuracy", "krippendorff_alpha")),
    }
    sections: list[Section] = []
    # The matrices are too small for threads to pay, and other jobs have the other cores.
    with threadpool_limits(1):
        for done, write in enumerate(_SECTIONS):
            if progress:
                progress(done, len(_SECTIONS))
            written = write(basis) or []
            sections += written if isinstance(written, list) else [written]
    sections[0].text = f"{methods.sample(basis)}. {sections[0].text}"
    return Report(title, sections, plain(basis.summary), made_up, {"seed": basis.seed})
