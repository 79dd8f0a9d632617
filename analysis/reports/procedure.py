"""How a study gathered its ratings, in the words of a methods section."""

from studies.design import Design

_ALLOCATIONS = {
    "balanced": "the least rated clips first",
    "blocks": "in fixed blocks",
    "adaptive": "the unsettled clips first",
}


def procedure(design: Design, excluded: int, pools: int, rendered: bool) -> str:
    text = (
        f"Raters, who confirmed that they were {design.minimum_age} or older, were each given up "
        f"to {design.clips_per_rater} clips, {_ALLOCATIONS[design.allocation]}, in a random order."
    )
    if rendered:
        size = "{width} by {height} pixels and {rate:g} frames a second".format(**design.style)
        text += f" The motion was retargeted to one figure and rendered at {size}."
    if pools > 1:
        text += f" Raters came from {pools} pools."
    for factor in design.factors:
        how = "within" if factor.within else "between"
        text += f" The {factor.name} varied {how} raters ({', '.join(factor.levels)})."
    if design.instructed_checks or design.catch_clips:
        text += (
            f" Attention was checked by instructed responses ({design.instructed_checks}) and "
            f"catch clips ({design.catch_clips}); failing {design.failures_to_exclude} excluded a "
            "rater."
        )
    if design.exclude_for:
        text += f" Raters were excluded if flagged for: {', '.join(design.exclude_for)}."
    verb = "was" if excluded < 2 else "were"
    return f"{text} Of those who finished, {excluded or 'none'} {verb} excluded."
