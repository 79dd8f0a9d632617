"""What a study's raters saw in each clip."""

from studies.models import Study


def perceived_labels(study: Study) -> tuple[dict[int, str], bool]:
    raise NotImplementedError
