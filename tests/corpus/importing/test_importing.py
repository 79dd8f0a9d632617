import shutil

import numpy as np
import pytest

from analysis.models import FeatureVector
from corpus.importing import gathering, preview, reading, staging
from corpus.models import Corpus, Import, Segment
from corpus.motion.reading import read_file
from corpus.motion.writing import write_csv
from corpus.storage import original_name
from labs import files, jobs
from labs.errors import InputError
from labs.models import Job
from tests import factories


@pytest.fixture
def folder(takes, tmp_path):
    """Two takes, `a.bvh` and `b.bvh`, and no sheet."""
    folder = tmp_path / "folder"
    folder.mkdir()
    for name, take in zip("ab", sorted(takes.rglob("*.bvh")), strict=False):
        shutil.copy(take, folder / f"{name}.bvh")
    return folder


def test_recordings_keep_their_original_and_get_labels_and_features(corpus, takes):
    clips = Segment.objects.clips(corpus).with_labels()
    cells = {(c.recording.actor.name, c.emotion.name, c.action.name) for c in clips}
    assert len(cells) == len(clips) == FeatureVector.objects.count() == 8
    assert corpus.synthetic
    for clip in clips:
        source = takes / clip.recording.source_name
        stored = files.path(original_name(corpus.lab_id, clip.recording.digest))
        assert stored.read_bytes() == source.read_bytes()
        expected, motion = read_file(source), clip.motion()
        assert (motion.rate, motion.notes) == (expected.rate, expected.notes)
        for field in ("positions", "orientations", "measured", "oriented"):
            np.testing.assert_array_equal(getattr(motion, field), getattr(expected, field))


@pytest.mark.parametrize("kind", ["zip", "xztar"])
def test_importing_again_from_an_archive_adds_nothing(cast, corpus, takes, tmp_path, kind):
    archive = shutil.make_archive(tmp_path / "again", kind, takes)
    outcome = preview.outcome(factories.imported(cast.lab, tmp_path / archive, name=" takes"))
    assert (outcome["imported"], outcome["duplicates"], outcome["failed"]) == (0, 8, [])
    assert Segment.objects.count() == 8


def test_a_bad_file_fails_alone_and_a_twin_is_reported(cast, folder):
    shutil.copy(folder / "a.bvh", folder / "c.bvh")
    lines = (folder / "b.bvh").read_text().splitlines()
    lines[-5] = "oops" + lines[-5][lines[-5].index(" ") :]
    (folder / "b.bvh").write_text("\n".join(lines))
    (folder / "notes.csv").write_text("what,when\nlunch,noon\n")
    (folder / "labels.csv").write_text("file,emotion\na.bvh,joy\nb.bvh,joy\ngone.bvh,joy\n")
    outcome = preview.outcome(factories.imported(cast.lab, folder))
    (failure,) = outcome.pop("failed")
    assert failure["file"] == "b.bvh"
    assert f"line {len(lines) - 4}" in failure["reason"]
    assert outcome == {
        "imported": 1,
        "duplicates": 1,
        "identical": [{"file": "c.bvh", "same_as": "a.bvh"}],
        "unlabelled": [],
        "missing": ["gone.bvh"],
        "ignored": {".csv": 1},
        "incomplete": [],
        "other_labels": [],
        "changed": [],
    }


def test_spellings_of_one_actor_and_one_emotion_are_merged(cast, folder):
    (folder / "labels.csv").write_text(
        "file;actor;emotion\na.bvh;P One;Anger \nb.bvh;p  one;anger\n"
    )
    corpus = factories.imported(cast.lab, folder).corpus
    assert [emotion.name for emotion in corpus.emotions.all()] == ["anger"]
    (actor,) = corpus.actors.all()
    assert (actor.name, str(actor)) == ("P One", actor.code)


def test_real_and_made_up_recordings_never_share_a_corpus(cast, corpus, real_data):
    outcome = preview.outcome(factories.imported(cast.lab, real_data("gait")))
    assert outcome["imported"] == 0
    assert {failure["reason"] for failure in outcome["failed"]} == {
        "made-up and real recordings cannot share a corpus"
    }


def test_a_discarded_preview_leaves_nothing_but_what_others_use(cast, folder):
    factories.imported(cast.lab, folder / "a.bvh", name="Kept")
    batch = factories.staged(cast.lab, folder, pattern="{actor}.bvh")
    assert preview.preview(batch).counts["actor"] == {"a": 1, "b": 1}
    staging.discard(batch)
    (kept,) = Corpus.objects.all()
    stored = files.path(original_name(cast.lab.pk, "")).iterdir()
    assert [path.name for path in stored] == [kept.recordings.get().digest]


def test_an_unusable_sheet_stops_the_import_before_it_starts(cast, folder):
    batch = factories.staged(cast.lab, folder, sheet_name="l.csv", sheet=b"file,actor\nz.bvh,z\n")
    with pytest.raises(InputError, match="names none of the files"):
        reading.confirm(batch)
    assert not Job.objects.exists()


def test_an_import_that_runs_twice_stores_once(cast, folder):
    batch = factories.imported(cast.lab, folder)
    Job.objects.update(state=Job.State.FAILED)
    jobs.resume(batch.job)
    factories.run_jobs(may_fail=True)
    assert (preview.outcome(batch)["imported"], Segment.objects.count()) == (2, 2)


def test_nothing_is_taken_from_an_archive_whose_checksum_is_wrong(cast, folder, tmp_path):
    archive = tmp_path / shutil.make_archive(tmp_path / "pack", "gztar", folder)
    packed = bytearray(archive.read_bytes())
    packed[-8] ^= 0xFF
    archive.write_bytes(packed)
    outcome = preview.outcome(factories.imported(cast.lab, archive))
    assert (outcome["imported"], len(outcome["failed"])) == (0, 3)


def originals(lab):
    return list(files.path(original_name(lab.pk, "")).glob("*"))


def labelled(corpus):
    return dict(
        Segment.objects.clips(corpus).values_list("recording__source_name", "emotion__name")
    )


@pytest.fixture
def actors(folder):
    """`a/take.bvh` and `b/take.bvh`, each beside its own sheet."""
    for name, emotion in (("a", "joy"), ("b", "fear")):
        (folder / name).mkdir()
        (folder / f"{name}.bvh").rename(folder / name / "take.bvh")
        (folder / name / "labels.csv").write_text(f"file,emotion\ntake.bvh,{emotion}\n")
    return folder


def test_a_sheet_in_each_folder(cast, actors):
    corpus = factories.imported(cast.lab, actors).corpus
    assert labelled(corpus) == {"a/take.bvh": "joy", "b/take.bvh": "fear"}


def test_a_given_sheet_among_the_files_is_not_passed_over(cast, actors):
    sheet = b"file,emotion\ntake.bvh,pride\n"
    (actors / "b" / "new.csv").write_bytes(sheet)
    batch = factories.imported(cast.lab, actors, sheet_name="new.csv", sheet=sheet)
    assert labelled(batch.corpus) == {"a/take.bvh": None, "b/take.bvh": "pride"}
    assert batch.ignored == {}


def test_of_two_copies_the_labelled_one_is_imported(cast, folder):
    shutil.copy(folder / "a.bvh", folder / "b.bvh")
    (folder / "labels.csv").write_text("file,emotion\nb.bvh,joy\n")
    assert preview.preview(factories.staged(cast.lab, folder)).new == [
        ("b.bvh", {"emotion": "joy"})
    ]
    assert labelled(factories.imported(cast.lab, folder).corpus) == {"b.bvh": "joy"}


def test_importing_again_tells_of_corrected_labels_and_changed_files(cast, folder):
    (folder / "labels.csv").write_text("file,emotion,actor\na.bvh,joy,X\nb.bvh,joy,\n")
    first = factories.imported(cast.lab, folder)
    (folder / "labels.csv").write_text("file,emotion\na.bvh,fear\nb.bvh,joy\n")
    (folder / "b.bvh").write_bytes((folder / "b.bvh").read_bytes() + b"\n")
    second = factories.imported(cast.lab, folder)
    keys = ("incomplete", "other_labels", "changed")
    assert [preview.outcome(first)[key] for key in keys] == [["b.bvh"], [], []]
    assert [preview.outcome(second)[key] for key in keys] == [[], ["a.bvh"], ["b.bvh"]]
    assert labelled(second.corpus)["a.bvh"] == "joy"


def test_gathering_that_is_interrupted_or_only_looks_leaves_no_copy(cast, folder, monkeypatch):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    monkeypatch.setattr(gathering, "LOAD_BYTES", 1)
    batch = Import.objects.create(corpus=staging.corpus_named(cast.lab, "Takes"))
    with pytest.raises(KeyboardInterrupt):
        staging.stage(batch, folder, interrupt)
    staging.stage(batch, folder, lambda *_: None, keep=False)
    assert (len(preview.preview(batch).new), originals(cast.lab)) == (2, [])


def test_an_import_discarded_meanwhile_takes_no_original_from_another(cast, folder, monkeypatch):
    previews = [factories.staged(cast.lab, folder, name="Other")]

    def gather(*arguments):
        gathering.gather(*arguments)
        while previews:
            staging.discard(previews.pop())

    monkeypatch.setattr(staging, "gather", gather)
    assert preview.outcome(factories.imported(cast.lab, folder))["imported"] == 2


def test_acclaim_pairs_in_an_archive_and_positions_beside_labels(cast, real_data, tmp_path):
    zoo, pack, top = real_data("zoo"), tmp_path / "pack", tmp_path / "top"
    pack.mkdir()
    for file in zoo.glob("cmu_02*.a[sm][fc]"):
        shutil.copy(file, pack)
    shutil.make_archive(top / "cmu", "zip", pack)
    (top / "xyz.csv").write_text(write_csv(read_file(zoo / "cmu_02_01.amc")))
    (top / "labels.csv").write_text("file,emotion\ncmu_02_01,calm\nxyz,joy\n")
    corpus = factories.imported(cast.lab, top).corpus
    assert labelled(corpus) == {"cmu.zip/cmu_02_01.amc": "calm", "xyz.csv": "joy"}
    assert len(originals(cast.lab)) == 3
