"""What the common marker sets call each place on the body.

The patterns match a name without its side, in lower case, letters and digits only. They cover
Plug-in Gait and the other Vicon and CMU sets, Helen Hayes, OpenSim, OptiTrack, Qualisys, the
IOR and CAST abbreviations, and names in plain words.
"""

import re
from functools import lru_cache

from corpus.motion.names import parse

_OUT, _IN = "(out(er|side)?|lat(eral)?|ext)", "(in(ner|side)?|med(ial)?|int)"


def _either(noun: str, adjective: str) -> str:
    return f"({noun}){adjective}|{adjective}({noun})"


# Place, the segment that it lies on, and its names, best first.
_SIDED = (
    ("front_hip", "pelvis", "asis?|ias|fwt|" + _either("waist|hip|pelvis", "(front|ant|f)")),
    ("back_hip", "pelvis", "psis?|ips|bwt|" + _either("waist|hip|pelvis", "(back|post|b)")),
    ("shoulder", "chest", "sho|shoulder(top)?|topshoulder|acr(om(i[ou][mn])?)?|ac|saj|sa[ae]|caj"),
    ("front_shoulder", "chest", "fsh|" + _either("shoulder", "front")),
    ("back_shoulder", "chest", "bsh|rsho|" + _either("shoulder", "(back|rear)")),
    ("elbow", "arm", "elb(ow)?|hle|lel|ole|lelb(ow)?|" + _either("elb(ow)?", _OUT)),
    ("inner_elbow", "arm", "hme|[im]el|melb(ow)?|elbm|" + _either("elb(ow)?", _IN)),
    ("radius", "forearm", "wra|rsp|iwr|wrr|rad(ius)?|wrist(thumb|rad.*|in(ner)?)|innerwrist"),
    ("ulna", "forearm", "wrb|usp|uhe|owr|wr[eu]|ulna?|wrist(pinky|uln.*|out(er)?)|outerwrist"),
    ("wrist", "forearm", "wri?|wrist|lw|lwrist|" + _either("wrist", "lat(eral)?")),
    ("inner_wrist", "forearm", "mw|mwrist|" + _either("wrist", "med(ial)?")),
    ("knuckle", "hand", "fin(ger)?|hm[23]|hand|hnd|ihand|index|" + _either("hand", _IN)),
    ("outer_knuckle", "hand", "hm5|ohand|pinky|" + _either("hand", _OUT)),
    ("knee", "thigh", "kne|knee|fle|lfc|lek|lkn|" + _either("knee?", _OUT)),
    ("inner_knee", "thigh", "kn[im]|knem|fme|mfc|mkn(ee?)?|" + _either("knee?", _IN)),
    ("ankle", "shank", "ank(le)?|fal|lmal?|lm|" + _either("ank(le)?|mall?(eolus)?", _OUT)),
    (
        "inner_ankle",
        "shank",
        "med|tam|mmal?|mm|mank(le)?|ankm|" + _either("ank(le)?|mall?(eolus)?", _IN),
    ),
    ("heel", "foot", "hee?l?|heelback|fcc|cal?c?|calcaneus"),
    ("toe_tip", "foot", "toetip|dp1|hlx|hallux"),
    ("toe", "foot", "toe|fm2|mt2|2mt|meta2|forefoot2"),
    ("big_toe", "foot", "fm1|mt1|1mt|bigtoe|toebig|" + _either("toe|(fore)?foot", _IN)),
    (
        "little_toe",
        "foot",
        "fm5|mt5|5mt|meta5|5meta|littletoe|forefoot5|" + _either("toe|(fore)?foot", _OUT),
    ),
    ("front_head", "head", "fhd|hdf|ah|" + _either("head", "(front|ant|f)")),
    ("back_head", "head", "bhd|hdb|ph|" + _either("head", "(back|rear|post|b)")),
    ("side_head", "head", "temple|ear|head(side)?"),
)
_MIDLINE = (
    ("sacrum", "pelvis", "v?sacr(al|um)?|sac|s[12]|" + _either("waist|pelvis", "back")),
    ("nape", "chest", "cv?7|(back|spine)top|topspine|neck"),
    ("notch", "chest", "clav|ij|snj|sjn|jn|manubrium"),
    ("breastbone", "chest", "strn|sternum|px|sxs|xp|xiph(oid)?|chest|breastbone"),
    ("back", "chest", "tv?(7|8|9|10|12)|midback|back|spine"),
    ("crown", "head", "ariel|vertex|" + _either("head", "top")),
    ("brow", "head", "sgl|forehead|" + _either("head", "front")),
    ("back_head", "head", _either("head", "(back|rear)")),
)
# Clusters and wands, which lie anywhere on their segment.
_SEGMENTS = (
    ("pelvis", r"(hip|r?pv|pel(vis)?|waist)\d|waist|mwt"),
    ("chest", r"(chest|r?ta|thorax|trunk|torso)\d"),
    ("head", r"head(\d|side)"),
    ("collar", r"shoulder\d"),
    ("arm", r"(u(pper)?arm|upa|ua|ar|arm|biceps?|triceps?)(\d|high)?"),
    ("forearm", r"(f(ore)?arm|frm|fra|fa|lowerarm)\d?"),
    ("hand", r"hand\d"),
    ("thigh", r"(thigh|thi|th)(\d|upper|front|rear|side)?"),
    ("shank", r"(shank|shin|shn|tib|sk)(\d|upper|front|rear|side)?"),
    ("foot", r"(foot|ft)\d|midfoot.*"),
)
_MOST_ON_A_SEGMENT = 16
_TRUNK = ("pelvis", "chest", "head")
# A model's outputs, which C3D files store as if they were markers.
DERIVED = re.compile("angle|force|moment|power|grf|centreofmass", re.I)


@lru_cache(maxsize=16)
def recognise(names: tuple[str, ...]) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    """The markers at each place, such as `left_knee`, and those on each segment."""
    places: dict[str, list[int]] = {}
    segments: dict[str, list[int]] = {}
    for marker, (side, stem) in enumerate(parse(names)):
        found = [row[:2] for row in (_SIDED if side else _MIDLINE) if re.fullmatch(row[2], stem)]
        found += [("", segment) for segment, pattern in _SEGMENTS if re.fullmatch(pattern, stem)]
        for place, segment in found[:1]:
            if place:
                places.setdefault(f"{side}_{place}" if side else place, []).append(marker)
            if side or segment in _TRUNK:
                key = segment if segment in _TRUNK else f"{side}_{segment}"
                segments[key] = [*segments.get(key, []), marker][:_MOST_ON_A_SEGMENT]
    return places, segments
