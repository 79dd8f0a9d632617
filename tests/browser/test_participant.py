import io

import pandas as pd
from playwright.sync_api import expect

from labs.accounts import create_token
from studies.models import Participant, Trial
from tests import factories


def begin(page, study):
    page.goto(f"/s/{study.pools.get().code}/")
    page.get_by_label("I am 18 or older").check()
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="Start").click()


def watch(page, number):
    expect(page.get_by_role("heading", name=f"Clip {number} of")).to_be_visible()
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    page.wait_for_function("() => document.querySelector('video').currentTime > 0")
    page.locator("video").evaluate("video => video.playbackRate = 8")
    expect(page.get_by_role("button", name="Next")).to_be_enabled(timeout=20_000)


def choose(page, point, scales="[role=radiogroup]"):
    for scale in page.locator(scales).all():
        scale.locator(f"input[value='{point}']").check()


def test_from_link_to_code_with_a_reload_and_into_the_download(page, study, cast):
    begin(page, study)
    for number in (1, 2, 3):
        watch(page, number)
        choose(page, number)
        page.get_by_role("button", name="Next").click()
        if number == 2:
            expect(page.get_by_role("heading", name="Clip 3 of 4")).to_be_visible()
            page.reload()
    watch(page, 4)
    page.get_by_label("I don't know").check()
    page.get_by_label("Something else").fill("a private remark")
    choose(page, 5, ".bipolar")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#code")).to_be_visible()
    code = Participant.objects.get().completion_code
    assert len(code) == 8
    page.goto(f"/s/{study.pools.get().code}/")
    expect(page.locator("#code")).to_have_text(code)

    factories.released(study)
    headers = {"Authorization": f"Bearer {create_token(cast.analyst, 'test')}"}
    (release,) = page.request.get("/api/v1/releases/", headers=headers).json()["results"]
    urls = {file["name"]: file["url"] for file in release["files"]}
    text = page.request.get(urls["ratings.csv"], headers=headers).text()
    ratings = pd.read_csv(io.StringIO(text))
    assert ratings["position"].tolist() == [1, 2, 3, 4]
    assert ratings["emotion_anger"].fillna(0).tolist() == [1, 2, 3, 0]
    assert ratings["cue_speed"].tolist() == [1, 2, 3, 5]
    assert ratings["emotion_dont_know"].tolist() == [False, False, False, True]
    assert ratings["emotion_other"].tolist() == [False, False, False, True]
    assert not ratings["simulated"].any()
    assert "private" not in text


def test_answers_given_offline_arrive_later(page, study):
    begin(page, study)
    watch(page, 1)
    choose(page, 4)
    page.context.set_offline(True)
    page.get_by_role("button", name="Next").dblclick()
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    page.context.set_offline(False)
    expect(page.get_by_role("heading", name="Clip 2 of 4")).to_be_visible(timeout=20_000)
    assert Trial.objects.exclude(rated_at=None).get().answers["cue_power"] == 4
