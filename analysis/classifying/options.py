"""Checking what an analysis is asked to do, the same for pages, commands and REST."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from analysis.features.sets import SETS
from analysis.learning.methods import METHODS
from analysis.reports.learning import ANALYSES, COMMON, GROUPINGS, LABELS, LIMITS
from corpus.models import Corpus
from corpus.sheets import tidy
from labs.errors import InputError

CHOICES: dict[str, Collection[str]] = {
    "method": METHODS,
    "features": SETS,
    "group_by": GROUPINGS,
    "labels": LABELS,
}
MOST_GROUPS = 50
# Fourati 10.4.1, under the names of Emilya's folders.
EMILYA_GROUPS = {
    "walking": ["simple walk", "walk with smth in the hands"],
    "repeated arm movement": ["knocking on the door", "move books"],
    "single arm movement": ["lift", "throw"],
    "sitting": ["being seated", "sitting down"],
}


def parse_groups(lines: Iterable[str]) -> dict[str, list[str]]:
    """From lines such as `arms: knock, throw`."""
    groups: dict[str, list[str]] = {}
    for line in filter(str.strip, lines):
        name, colon, members = line.replace("=", ":", ":" not in line).partition(":")
        if not (colon and name.strip()):
            raise InputError(f"write a group of actions as 'name: action, action', not '{line}'")
        groups.setdefault(name, []).extend(filter(str.strip, members.replace(";", ",").split(",")))
    return groups


def usual_groups(corpus: Corpus) -> dict[str, list[str]]:
    actions = set(corpus.actions.values_list("name", flat=True))
    return {name: members for name, members in EMILYA_GROUPS.items() if actions >= set(members)}


def _one_of(what: str, value: str, choices: Collection[str]) -> str:
    for choice in choices:
        if choice.casefold() == tidy(value).casefold():
            return choice
    known = ", ".join(choices) or "none"
    raise InputError(f"there is no {what} '{tidy(value)}'; there are: {known}")


def checked(corpus: Corpus, kind: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Every option that the analysis takes, with defaults for those that are absent or empty."""
    analysis = ANALYSES[_one_of("analysis", kind, ANALYSES)]
    given = {key: value for key, value in given.items() if value or type(value) is int}
    if foreign := [key for key in given if key not in (*COMMON, *analysis.defaults)]:
        raise InputError(f"the analysis '{kind}' has no option '{foreign[0]}'")
    options = {"labels": LABELS[0], **analysis.defaults, **given}
    for key in options.keys() & CHOICES:
        options[key] = _one_of(f"choice of {key.replace('_', ' ')}", options[key], CHOICES[key])
    for key, (least, most) in LIMITS.items():
        if not least <= options.get(key, least) <= most:
            raise InputError(f"{key} must lie between {least} and {most:,}")
    treeless = "method" in options and not METHODS[options["method"]].has_trees
    if treeless and options.pop("trees") != analysis.defaults["trees"]:
        raise InputError(f"the method {options['method']} has no trees to count")
    if options.get("thesis") is False and options.pop("repeats") != analysis.defaults["repeats"]:
        raise InputError("only the thesis's way of selecting features takes repeats")
    if "name" in options:
        options["name"] = tidy(options["name"]) or f"{corpus.name[:80]}, {options['method']}"
        if len(options["name"]) > 100:
            raise InputError("a model's name has 100 characters at most")
    _check_actions(corpus, options)
    _check_study(corpus, options, analysis.needs_study)
    return options


def _check_actions(corpus: Corpus, options: dict[str, Any]) -> None:
    known = list(corpus.actions.values_list("name", flat=True))

    def actions(names: list[str]) -> list[str]:
        return sorted({_one_of("action", name, known) for name in names})

    if "actions" in options:
        options["actions"] = actions(options["actions"])
    if "action_groups" in options:
        groups = options["action_groups"] or usual_groups(corpus)
        groups = {tidy(name).lower()[:100]: actions(members) for name, members in groups.items()}
        if len(groups) > MOST_GROUPS:
            raise InputError(f"there can be {MOST_GROUPS} groups of actions at most")
        for name, members in groups.items():
            if name in (*known, "", "all actions", "every action"):
                raise InputError(f"the group '{name}' needs a name of its own")
            if len(members) < 2:
                raise InputError(f"the group '{name}' needs two actions or more")
        options["action_groups"] = groups


def _check_study(corpus: Corpus, options: dict[str, Any], needed: bool) -> None:
    perceived = options["labels"] == "perceived"
    if needed and perceived:
        raise InputError(
            "data selection compares raters with the intended labels, so it needs those"
        )
    if not (needed or perceived):
        if "study" in options:
            raise InputError("a study is used only with perceived labels, or for data selection")
        return
    studies = dict(corpus.studies.values_list("pk", "title"))
    if not studies:
        raise InputError("this needs raters' answers, and the corpus has no study yet")
    if len(studies) == 1:
        options.setdefault("study", *studies)
    if options.get("study") not in studies:
        listing = ", ".join(f"{pk} ({title})" for pk, title in studies.items())
        raise InputError(f"say which study's raters are meant: {listing}")
