"""The datasheet, under the headings of Gebru et al. (2021), "Datasheets for datasets"."""

from collections.abc import Mapping
from typing import Any

from analysis.models import Release
from analysis.releases import markdown as md
from analysis.releases.documents import heading
from analysis.releases.labelling import kept_by
from analysis.releases.licences import in_markdown
from analysis.releases.measuring import Naming
from analysis.releases.reporting import procedure_of
from analysis.releases.settings import Settings
from analysis.releases.sheets import Sheet
from analysis.releases.snapshot import Snapshot
from analysis.reports.wording import counted, listed

_BODY_SIZE = (
    "The features come from the recorded motion, for actors who released no motion too. None "
    "changes when a body is scaled, so they do not hold anyone's height. They do depend on a "
    "body's proportions, such as the length of the arms beside the trunk, and on personal style. "
    "The videos and the BVH files have one standard body, and keep the style."
)


def _answer(settings: Settings, name: str) -> str:
    given = md.text(getattr(settings, name)) or "The lab has not said."
    return f"**{Settings.model_fields[name].title}** {given}"


def _kept(data: Snapshot, column: str, title: str) -> str:
    rows = (
        [row["name"], f"{row['clips']:,}", f"{row['validated']:,}", f"{row['percent']}%"]
        for row in kept_by(data.clips, column)
    )
    return md.table([title, "Clips", "Validated", "Share"], rows)


def _composition(release: Release, data: Snapshot) -> list[str]:
    counts, filmed = release.counts, int(data.clips["filmed"].sum())
    actions = sorted(data.clips["action"].dropna().unique())
    text = (
        f"{counted(counts['raters'], 'rater')} gave {counted(counts['ratings'], 'rating')} of "
        f"{counted(counts['clips'], 'clip')} by {counted(counts['actors'], 'known actor')}. "
        f"Videos are included for {counts['videos']:,} of the clips, and motion for "
        f"{counts['motions']:,}: that needs a further consent from the actor."
    )
    if filmed:
        fate = "included" if data.settings.uploaded_videos else "left out"
        text += f" Uploaded videos ({filmed:,}) show people themselves, and are {fate}."
    if counts["left_out"]:
        text += f" Left out for lack of consent: {counted(counts['left_out'], 'rated clip')}."
    return [text, md.text(f"Actions: {listed(actions)}.") * bool(actions)]


def _raters(data: Snapshot, groups: list[tuple[str, str, int]], withheld: bool) -> list[str]:
    least = data.settings.min_group
    if not data.design.demographics:
        return ["Raters were asked nothing about themselves."]
    if withheld:
        return [
            f"Demographics are withheld. Fewer than {least} raters have joined or left since a "
            "version that stated them, and the difference would describe those few."
        ]
    if not groups:
        return [f"Demographics are withheld: no answer splits the raters into groups of {least}."]
    return [
        f"Raters are described only in groups of {least} or more, and by one question at a time.",
        md.table(["Question", "Answer", "Raters"], groups),
    ]


def _recognition(summary: Mapping[str, Any]) -> str:
    if summary.get("hit_rate") is None:
        return ""
    return (
        f"Before any selection, the hit rate of single ratings is {summary['hit_rate']:.1%}, and "
        f"the consensus is the intended emotion for {summary['accuracy']:.1%} of the clips; "
        "report.html has the intervals. Quote these figures: among validated clips, recognition "
        "is high by construction."
    )


def _baselines(sheet: Sheet) -> str:
    rows = [
        [
            *(row["target"], row["subset"], row["method"], f"{row['clips']:,}"),
            f"Not scored. {row['note']}"
            if isinstance(row["note"], str)
            else "{balanced_accuracy:.0%} ({low:.0%} to {high:.0%}); chance {chance:.1%}".format(
                **{str(name): value for name, value in row.items()}
            ),
        ]
        for row in sheet.frame.to_dict("records")
    ]
    return md.table(["Target", "Subset", "Method", "Clips", "Balanced accuracy (95% CI)"], rows)


def _namings(namings: list[Naming]) -> list[str]:
    if not any(each.score for each in namings):
        return []
    rows = [
        [
            each.seen,
            each.held,
            f"{each.score.value:.0%} ({each.score.low:.0%} to {each.score.high:.0%}) of "
            f"{each.clips:,} clips; chance {1 / each.actors:.1%}"
            if each.score
            else f"Not measured. {each.note}",
        ]
        for each in namings
    ]
    return [
        md.table(["Given", "Tested on", "Actor named rightly (95% CI)"], rows),
        "The classifier is `auto` on MLBNS features, in up to five folds, with each actor weighted "
        "alike. The retargeted motion is what the videos show and the BVH files hold. A better "
        "classifier may do better; what one recording session has in common counts here too.",
    ]


def datasheet(
    release: Release,
    data: Snapshot,
    summary: Mapping[str, Any],
    baselines: Sheet,
    namings: list[Naming],
    groups: list[tuple[str, str, int]] | None,
) -> str:
    """`groups` are the raters' demographics, or None if an earlier version rules them out."""
    about, settings, design = release.about, data.settings, data.design
    validation = [
        f"A clip is validated if it has {settings.rule}. Clips that fail stay in every table.",
        _recognition(summary),
        _kept(data, "intended", "Intended"),
        _kept(data, "actor", "Actor"),
    ]
    texts = "Only free text that the lab approved is included." if data.texts else ""
    return md.page(
        heading("Datasheet: ", release),
        "## Motivation",
        _answer(settings, "purpose"),
        f"**Who made it?** {md.text('; '.join(about['authors']))}",
        _answer(settings, "funding"),
        "## Composition",
        *_composition(release, data),
        *_raters(data, groups or [], groups is None),
        "## Collection",
        _answer(settings, "recording"),
        f"**How was it rated?** {md.text(procedure_of(data))} The ratings of excluded raters and "
        "of those who did not finish are left out, as are practice clips and checks. design.json "
        "has the questions.",
        _answer(settings, "ethics"),
        "## Labelling",
        *(validation if design.label_question else ["Raters were not asked for emotions."]),
        "## Uses",
        "The emotions are what actors were asked to express and what raters perceived. Neither is "
        "what anyone felt. Test on actors that a model never saw, as the folds table does. These "
        "baselines use those folds and the features table:",
        _baselines(baselines),
        _answer(settings, "limits"),
        "## Privacy",
        "Actors and raters have random codes. No name, source file name, file header, recruiter's "
        f"id or time of rating is included. {texts or 'Nor is free text.'} Pools of fewer than "
        f"{settings.min_group} raters are merged with others.",
        f"**Can actors be re-identified?** {about['reidentification']} Movement is personal data: "
        "treat this dataset as pseudonymous, not anonymous.",
        *_namings(namings),
        f"**Does it show their bodies?** {_BODY_SIZE}" * (data.shown is not None),
        "## Distribution and maintenance",
        f"**What is its licence?** {in_markdown(about['licence'])}",
        "A version never changes. An actor can withdraw at any time, and a rater for "
        f"{counted(design.withdrawal_days, 'day')} after consenting. The versions that hold them "
        "are then no longer served: please replace your copy with the next one, and do not compare "
        "the two to learn who left.",
        _answer(settings, "contact"),
    )
