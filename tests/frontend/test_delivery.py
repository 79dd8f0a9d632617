import pytest

from frontend.delivery import send, send_blind
from labs import files


@pytest.fixture
def fetch(rf):
    with files.saving() as draft_of:
        draft_of("labs/1/table.csv").write_bytes(b"0123456789")

    def fetch(sender=send, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return sender(rf.get("/", headers=headers), "labs/1/table.csv")

    return fetch


@pytest.mark.parametrize(
    ("wanted", "given"), [("0-0", b"0"), ("9-", b"9"), ("-1", b"9"), ("3-5", b"345")]
)
def test_ranges_down_to_one_byte(fetch, wanted, given):
    part = fetch(Range=f"bytes={wanted}")
    assert (part.status_code, part.getvalue()) == (206, given)
    assert part["Content-Length"] == str(len(given))


def test_a_range_past_the_end_is_refused(fetch):
    assert fetch(Range="bytes=10-").status_code == 416


def test_a_download_resumes_only_the_file_that_it_began(fetch):
    tag = fetch()["ETag"]
    assert fetch(Range="bytes=8-", If_Range=tag).getvalue() == b"89"
    assert fetch(Range="bytes=8-", If_Range='"other"').getvalue() == b"0123456789"
    assert fetch(If_None_Match=tag).status_code == 304


def test_a_rater_learns_nothing_of_a_files_time(fetch):
    blind = fetch(send_blind, If_Modified_Since="Fri, 01 Jan 2100 00:00:00 GMT")
    assert (blind.status_code, blind.get("ETag"), blind.get("Last-Modified")) == (200, None, None)
