"""A release's videos and motion. Archives go by the clips' codes, and carry no dates."""

import shutil
import zipfile
from pathlib import Path

from analysis.releases.snapshot import Progress, Snapshot
from corpus.motion.writing import write_rigid_bvh
from labs import files
from labs.errors import InputError
from studies.avatar.proportions import REST
from studies.stimuli import shown_motions
from studies.stimuli.keeping import poster

STIMULI, MOTION = "stimuli.zip", "motion.zip"
MOST_SAMPLES = 6


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)  # dated 1980, the earliest that the format holds
    entry.external_attr = 0o644 << 16
    return entry


def write_stimuli(folder: Path, data: Snapshot, progress: Progress) -> None:
    videos = data.clips["video"].dropna()
    if videos.empty:
        return
    with zipfile.ZipFile(folder / STIMULI, "w") as archive:
        for done, (code, name) in enumerate(videos.items()):
            progress(done, len(videos))
            try:
                video = files.path(data.stimuli[str(code)].file_name).open("rb")
            except FileNotFoundError:
                raise InputError("A rated clip's video is missing from the stored files.") from None
            with video, archive.open(_entry(name), "w") as out:
                shutil.copyfileobj(video, out)


def write_motion(folder: Path, data: Snapshot, progress: Progress) -> None:
    motions = data.clips["motion"].dropna().drop_duplicates()
    if motions.empty:
        return
    with zipfile.ZipFile(folder / MOTION, "w") as archive:
        for done, (code, names) in enumerate(motions.items()):
            progress(done, len(motions))
            takes = shown_motions(data.stimuli[str(code)])
            for name, motion in zip(names.split(), takes, strict=True):
                text = write_rigid_bvh(motion, REST)
                archive.writestr(_entry(name), text, zipfile.ZIP_DEFLATED, compresslevel=1)


def write_samples(folder: Path, data: Snapshot) -> list[dict[str, str]]:
    """The clearest clip of each emotion. Never an uploaded one: more people see a sample."""
    drawn = data.clips[~data.clips["filmed"]]
    merits = [name for name in ("validated", "agreement") if name in drawn]
    ranked = drawn.sort_values(merits, ascending=False, kind="stable").drop_duplicates("source")
    turn = ranked.groupby("intended", dropna=False).cumcount().sort_values(kind="stable")
    chosen = ranked.loc[turn.index[:MOST_SAMPLES]].sort_values("intended", kind="stable")
    samples = []
    for code, clip in chosen.iterrows():
        stimulus = data.stimuli[str(code)]
        names = {"file": f"samples/{code}.mp4", "poster": f"samples/{code}.jpg"}
        (folder / "samples").mkdir(exist_ok=True)
        shutil.copyfile(files.path(stimulus.file_name), folder / names["file"])
        shutil.copyfile(files.path(poster(stimulus)), folder / names["poster"])
        labels = clip.reindex(["intended", "perceived", "action"]).fillna("")
        samples.append(names | {str(name): str(value) for name, value in labels.items()})
    return samples
