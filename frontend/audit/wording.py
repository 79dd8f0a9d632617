"""An entry's sentence, made from a route's words. A route that is not listed still gets one."""

from collections.abc import Mapping

# By a form's button or else a route's last word; where that is not enough, with a word before.
_DEEDS = {
    "pilot": "Began a pilot of {}",
    "launch": "Launched {}",
    "pause": "Paused {}",
    "resume": "Resumed {}",
    "close": "Closed {}",
    "clone": "Cloned {}",
    "copy": "Copied {}",
    "cancel": "Cancelled {}",
    "confirm": "Confirmed {}",
    "decide": "Confirmed {}",
    "jobs steer": "Cancelled {}",
    "exclude": "Excluded {}",
    "reinstate": "Reinstated {}",
    "bonus": "Changed the payment of {}",
    "payment": "Changed the payment of {}",
    "approvals": "Made a file of approvals for {}",
    "bonuses": "Made a file of bonuses for {}",
    "invite": "Made invitations for {}",
    "label": "Relabelled clips of {}",
    "rename": "Renamed a label of {}",
    "cut": "Began cutting recordings of {}",
    "reference-videos cut": "Began cutting {}",
    "scenario-sheets": "Drew up run sheets for {}",
    "music-sheets": "Drew up run sheets for {}",
    "recordings segments": "Changed the clips of {}",
    "corpora remove": "Removed recordings from {}",
    "stimuli delete": "Deleted unused stimuli of {}",
    "corpora actors": "Changed actors or their consent in {}",
    "delete": "Deleted {}",
    "render": "Began rendering stimuli of {}",
    "starter-set": "Added the starter set to {}",
    "cues": "Added cues to {}",
    "align": "Began aligning the clips of {}",
    "hands": "Chose the one-handed actions of {}",
    "sequences": "Began a search for actions in {}",
    "results": "Began an analysis of {}",
    "report": "Began an analysis of {}",
    "studies releases": "Began publishing a release of {}",
    "publish-again": "Began a new version of {}",
    "role": "Changed the role of a clip in {}",
    "edit": "Changed a question of {}",
    "sharing": "Changed who may have the releases of {}",
    "access": "Applied for access to {}",
    "decision": "Decided {}",
    "approve": "Approved {}",
    "decline": "Declined {}",
    "revoke": "Revoked {}",
    "prepare": "Began preparing the clips of {}",
    "compare": "Compared the raters of {} with the crowd",
    "consent": "Changed the consent of actors in {}",
    "cuts": "Changed the clips of {}",
    "invitations": "Made invitations for {}",
    "again": "Began a new version of the releases of {}",
    "releases texts": "Reviewed raters' free text in {}",
    "rating-sheets": "Uploaded a sheet of ratings",
    "ratings": "Uploaded a sheet of ratings",
    "tokens": "Made an API token",
    "account revoke": "Revoked an API token",
}
_BUTTONS = ("step", "do", "decision")  # fields whose value names the deed
_THINGS = {
    "trials": "the ratings",
    "original": "the original file",
    "audit": "the audit log",
    "invitations": "the invitation links",
    "downloads": "the log of downloads",
    **dict.fromkeys(("file", "files"), "a file"),
    **dict.fromkeys(("clip", "video"), ""),
}


def deed(words: list[str], posted: Mapping[str, object]) -> str | None:
    """Only listed words are taken from a form, so nothing that was typed can reach the log."""
    asked = [*(str(posted.get(name)) for name in _BUTTONS), *_flags(posted), *words[-1:]]
    before = words[-2:][0]
    keys = (key for word in asked for key in (f"{before} {word}", f"{words[0]} {word}", word))
    return next((_DEEDS[key] for key in keys if key in _DEEDS), None)


def _flags(posted: Mapping[str, object]) -> list[str]:
    flags = ("resume", "copy", "exclude", "reinstate", "approve", "decline", "revoke", "bonus")
    return [flag for flag in flags if flag in posted]


def part(words: list[str], name: str) -> str:
    """What of the object the rest of the route means, such as "the rules of study “Walks”"."""
    rest = [word for word in words[1:] if word != "new"]
    thing = _THINGS.get(rest[-1], f"the {rest[-1].replace('-', ' ')}") if rest else ""
    return f"{thing} of {name}" if thing else name
