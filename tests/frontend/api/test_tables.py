import io

import pandas as pd
import pyarrow.parquet as pq
import pytest
from django.db import connection

from analysis import vectors
from corpus.models import Consent
from frontend import downloads
from labs import tables
from studies import designing, taking, trial_table
from studies.models import Participant, Trial, new_secret
from studies.running import quality
from tests import factories


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(tables, "BATCH_ROWS", 3)
    monkeypatch.setattr(trial_table, "BATCH_CELLS", 1)


@pytest.fixture
def ratings(study):
    factories.fill(study.pools.get())
    return f"studies/{study.pk}/ratings"


def frame(api, address, **filters):
    response = api.get(address, filters)
    assert response.status_code == 200, response.text
    read = pd.read_csv if address.endswith("csv") else pd.read_parquet
    return read(io.BytesIO(response.getvalue()))


def test_a_table_holds_what_its_list_does(api, corpus):
    about = [{"type": "single", "key": "hand", "prompt": "Hand?", "options": ["left", "right"]}]
    factors = [{"name": "context", "levels": ["One", "Two"]}]
    study = factories.launched(corpus, demographics=about, factors=factors)
    factories.fill(study.pools.get())
    Participant.objects.filter(pk=study.participants.first().pk).update(
        demographics={"hand": "left"}
    )
    Trial.objects.filter(position=2).update(playback={"watch_ms": 7})
    stem = f"studies/{study.pk}/ratings"
    listed, address = [], f"{stem}/?page_size=3"
    while address:
        page = api.get(address).json()
        listed, address = page["results"][::-1] + listed, page["next"]
    table = pq.read_table(io.BytesIO(api.get(f"{stem}.parquet").getvalue())).to_pylist()
    assert len(listed) == 32
    for row, flat in zip(listed, table, strict=True):
        row |= row.pop("condition") | row.pop("answers")
        row |= {f"playback_{k}": v for k, v in row.pop("playback").items()}
        row |= {f"rater_{k}": v for k, v in (row.pop("demographics") or {}).items()}
        row["rated_at"] = pd.Timestamp(row["rated_at"])
        assert flat == dict.fromkeys(flat) | row
    text = frame(api, f"{stem}.csv")
    assert list(text) == list(table[0])
    assert list(pd.to_datetime(text["rated_at"])) == [row["rated_at"] for row in table]
    assert list(text["emotion_anger"]) == [row["emotion_anger"] for row in table]
    for name in ("clips", "stimuli", "participants"):
        rows = api.rows(f"{name}/")[::-1]
        for kind in ("csv", "parquet"):
            table = frame(api, f"{name}.{kind}")
            assert list(table) == [key for key in rows[0] if key not in ("url", "video")]
            assert list(table["id"]) == [row["id"] for row in rows]


def test_by_default_only_ratings_that_count_come(api, study, ratings):
    def sizes(**filters):
        found = {len(frame(api, f"{ratings}.{kind}", **filters)) for kind in ("csv", "parquet")}
        (size,) = found | {len(api.rows(f"{ratings}/", **filters))}
        return size

    quality.exclude(study.participants.first(), "Asleep", "someone")
    factories.rate_all(taking.enrol(designing.pilot_pool(study), new_secret()))
    assert (sizes(), sizes(include="all"), sizes(simulated=True)) == (12, 16, 4)
    assert sizes(include="all", intended="Anger") == 8
    assert sizes(since="2999-01-01") == 0
    assert frame(api, f"{ratings}.csv", include="all")["valid"].sum() == 12
    study.corpus.actors.filter(pk=study.corpus.actors.first().pk).update(consent=Consent.WITHDRAWN)
    assert sizes(include="all") == 8
    for bad in ({"since": "03/04/2027"}, {"since": "0001-01-01T00:00+10:00"}, {"page_size": 5}):
        assert api.get(f"{ratings}.csv", bad).json()["errors"].keys() == bad.keys()


def test_no_cell_becomes_a_formula(api, study, ratings):
    for text in ("=1+1", "+1", "-1", "@A1", "\t=1", '=é,"\n'):
        Participant.objects.update(exclusion=text)
        for stem, column, filters in (
            (ratings, "excluded", {"include": "all"}),
            ("participants", "exclusion", {}),
        ):
            assert set(frame(api, f"{stem}.csv", **filters)[column]) == {f"'{text}"}
            assert set(frame(api, f"{stem}.parquet", **filters)[column]) == {text}


def test_features_are_those_of_the_console(api, console, corpus):
    stem = f"corpora/{corpus.pk}/features"
    theirs = pd.read_csv(io.BytesIO(console.get(f"/{stem}.csv").getvalue()))
    pd.testing.assert_frame_equal(frame(api, f"{stem}.csv"), theirs, check_dtype=False)
    assert "lack" in api.get(f"{stem}.csv", {"set": "whole-body"}).json()["detail"]
    assert api.send(f"{stem}/", set="whole-body").status_code == 202
    factories.run_jobs()
    table = frame(api, f"{stem}.parquet", set="whole-body", action="walk")
    assert table.shape == (4, 10 + len(vectors.SETS["whole-body"].names))


@pytest.mark.parametrize(("kind", "read"), [("csv", pd.read_csv), ("parquet", pd.read_parquet)])
def test_a_table_that_breaks_cannot_be_read(api, study, ratings, kind, read):
    Trial.objects.filter(participant=study.participants.last()).update(playback={"stalls": "x"})
    arrived = io.BytesIO()
    with pytest.raises(ConnectionAbortedError):
        arrived.writelines(api.get(f"{ratings}.{kind}"))
    assert arrived.tell() > 1000
    arrived.seek(0)
    with pytest.raises(ValueError, match=r"EOF inside string|magic bytes"):
        read(arrived)


def test_a_slow_or_vanished_client_holds_nothing(transactional_db, api, ratings):
    streams = [api.get(f"{ratings}.csv") for _ in range(downloads.AT_ONCE)]
    for stream in streams:
        assert [next(stream.streaming_content) for _ in range(2)][1].count(b"\n") == 4
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":  # it fails while any statement is unfinished
            assert cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0
        else:
            cursor.execute("SELECT count(*) FROM pg_cursors")
            assert cursor.fetchone() == (0,)
    assert not connection.in_atomic_block
    refused = api.get(f"{ratings}.csv")
    assert (refused.status_code, refused["Retry-After"]) == (429, "5")
    for stream in streams:
        stream.close()
    assert len(frame(api, f"{ratings}.csv")) == 16
