"""From the database to the clips that an analysis takes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.classifying.labelled import Labelled, labelled_clips
from analysis.classifying.perceived import Perceived, perceived_in
from analysis.features.sets import SETS
from analysis.learning.clips import Clips
from analysis.learning.scoring import Floats, Progress, Steps
from analysis.reports.learning import Options
from analysis.reports.model import Section, Table
from analysis.reports.wording import counted, listed
from analysis.runs import digest_of
from analysis.vectors import feature_table
from corpus.models import Corpus
from studies.models import Study


@dataclass(frozen=True)
class Dataset:
    clips: Clips
    labelled: Labelled
    study: Study | None
    simulated: bool
    inputs: str

    @property
    def versions(self) -> list[tuple[str, int]]:
        return [(name, SETS[name].version) for name in self.clips.feature_sets]

    @property
    def warning(self) -> str:
        if self.clips.grouping == "actor":
            return ""
        return (
            f"These clips are split by {self.clips.grouping}, not by actor. The same people may "
            "be on both sides of a split, so nothing here says how strangers would fare."
        )

    def section(self) -> Section:
        clips, unit = self.clips, self.clips.grouping
        counts = pd.crosstab(clips.rows["group"].rename(unit.capitalize()), clips.rows["label"])
        source = "The labels are the intended emotions."
        if clips.labelled_by == "perceived":
            source = f"Each label is the emotion most often perceived in the study “{self.study}”."
        elif self.study:
            source += f" The ratings are those of the study “{self.study}”."
        sets = listed(f"{name} (version {version})" for name, version in self.versions)
        text = (
            f"{counted(len(clips), 'clip')} of {counted(len(counts), unit)}, in "
            f"{counted(counts.shape[1], 'emotion')}. {source} The {len(clips.names):,} features "
            f"are those of {sets}."
        )
        if unknown := int((~np.isfinite(clips.values)).all(axis=0).sum()):
            text += f" {unknown:,} of them could be measured in no clip."
        for lacking, count in self.labelled.left_out.items():
            text += f" Left out: {counted(count, 'clip')} without {lacking}."
        return Section(
            "Data", text, [], [Table.of("clips", f"Clips by {unit} and emotion", counts)]
        )


def features_of(segments: Sequence[int], sets: Sequence[str], progress: Progress) -> Floats:
    steps = Steps(len(sets), progress)
    return np.hstack([feature_table(segments, steps.part(), name) for name in sets])


def gather(corpus: Corpus, options: Options, sets: tuple[str, ...], progress: Progress) -> Dataset:
    study = corpus.studies.get(pk=options.study) if options.study else None
    seen = perceived_in(study) if study else Perceived()
    perceived = seen.labels if options.labels == "perceived" else None
    labelled = labelled_clips(corpus, options.group_by, options.actions, perceived)
    rows = pd.DataFrame(labelled.rows)
    rows["recognised"] = [seen.recognised(row.segment, row.label) for row in labelled.rows]
    values = features_of([row.segment for row in labelled.rows], sets, progress)
    clips = Clips(rows, values, sets, labelled.grouping, options.labels)
    read = rows.drop(columns="segment").assign(group=pd.factorize(rows["group"])[0])
    inputs = digest_of(read.to_numpy().tolist())
    return Dataset(clips, labelled, study, seen.simulated, inputs)
