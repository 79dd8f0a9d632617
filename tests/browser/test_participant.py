import io

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from labs.tokens import create_token
from studies import designing
from studies.design import from_template
from studies.models import Participant, Pool, Trial
from studies.recruiters.prolific import EXIT, Prolific
from tests import factories

expect.set_options(timeout=20_000)
OPTIONS = {"prompt": "Which?", "options": ["anger", "sadness"], "other": True, "dont_know": True}
EVERY_TYPE = [
    {"type": "agreement", "key": "agree", **OPTIONS},
    {"type": "bipolar", "key": "pole", "prompt": "Speed", "low": "Slow", "high": "Fast"},
    {"type": "single", "key": "one", **OPTIONS},
    {"type": "multiple", "key": "some", **OPTIONS},
    {"type": "slider", "key": "line", "prompt": "Mood", "low": "Bad", "high": "Good"},
    {"type": "text", "key": "why", "prompt": "Why?"},
]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def consent(page, study):
    page.goto(f"/s/{study.pools.first().code}/")
    page.get_by_label("I am 18 or older").check()
    page.get_by_label("I agree to take part").check()
    press(page, "Continue")


def begin(page, study):
    consent(page, study)
    press(page, "Start")


def on_clip(page, number):
    expect(page.get_by_role("heading", name=f"Clip {number} of")).to_be_visible()


def watch(page, number):
    on_clip(page, number)
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    page.wait_for_function("() => !document.querySelector('video').paused")
    page.locator("video").evaluate("video => video.playbackRate = 8")
    expect(page.get_by_role("button", name="Next")).to_be_enabled()


def choose(page, point, scales=".matrix[role], .bipolar"):
    points = page.locator(scales).locator(f"input[value='{point}']")
    points.evaluate_all("points => points.slice(1, -1).forEach((point) => point.click())")
    points.first.check()
    points.last.check()


def rate(page, number, point):
    watch(page, number)
    choose(page, point)
    press(page, "Next")


def stored():
    rated = Trial.objects.exclude(rated_at=None).order_by("position")
    return [trial.answers["cue_power"] for trial in rated]


def on_a_slow_phone(page):
    page.set_viewport_size({"width": 360, "height": 640})
    device = page.context.new_cdp_session(page)
    device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    line = {"latency": 400, "downloadThroughput": 400_000 / 8, "uploadThroughput": 400_000 / 8}
    device.send("Network.enable")
    device.send("Network.emulateNetworkConditions", {"offline": False, **line})


def test_from_link_to_code_on_a_slow_phone_and_into_the_download(page, study, cast):
    on_a_slow_phone(page)
    page.route("**/trials/1", lambda route: route.fulfill(status=503), times=1)
    begin(page, study)
    rate(page, 1, 1)
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.locator("video")).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 640, "height": 360})
    watch(page, 2)
    for scale in (".matrix[role]", ".bipolar"):
        target = page.locator(f"{scale} label").first.bounding_box()
        assert min(target["width"], target["height"]) >= 44
    choose(page, 2)
    expect(page.locator("video")).to_be_in_viewport(ratio=1)
    press(page, "Next")
    on_clip(page, 3)
    page.reload()
    rate(page, 3, 3)
    watch(page, 4)
    page.get_by_label("I don't know").check()
    page.get_by_label("Something else").fill("a private remark")
    choose(page, 5, ".bipolar")
    press(page, "Next")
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


def test_a_broken_clip_goes_on_and_a_double_click_offline_sends_one_rating(page, study):
    page.add_init_script("""
        const whole = fetch;
        fetch = async (...request) => {
            fetch = whole;
            const parts = [(await (await whole(...request)).bytes()).slice(0, 500)];
            const pull = (to) => (parts.length ? to.enqueue(parts.pop()) : to.error());
            return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }));
        };
    """)
    with page.expect_response(lambda answer: answer.status == 206 and "/p/" in answer.url) as rest:
        begin(page, study)
    assert rest.value.request.headers["range"] == "bytes=500-"
    watch(page, 1)
    choose(page, 4)
    page.context.set_offline(True)
    page.get_by_role("button", name="Next").dblclick()
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    page.context.set_offline(False)
    on_clip(page, 2)
    assert stored() == [4]


def test_unsent_answers_outlive_a_reload(page, study):
    begin(page, study)
    page.route("**/trials/1", lambda route: route.abort())
    rate(page, 1, 4)
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    page.goto("/healthz")
    page.unroute("**/trials/1")
    page.goto(f"/s/{study.pools.get().code}/")
    on_clip(page, 2)
    assert stored() == [4]


def test_the_back_button_and_a_second_tab_change_nothing(page, study):
    begin(page, study)
    watch(page, 1)
    other = page.context.new_page()
    other.goto(f"/s/{study.pools.get().code}/")
    press(other, "Start")
    watch(other, 1)
    choose(page, 2)
    press(page, "Next")
    on_clip(page, 2)
    choose(other, 5)
    press(other, "Next")
    on_clip(other, 2)
    page.go_back()
    on_clip(page, 2)
    assert (stored(), Participant.objects.count()) == ([2], 1)


def test_refused_autoplay_leaves_a_button_and_playback_is_recorded(page, study):
    page.add_init_script("""
        const play = HTMLMediaElement.prototype.play;
        HTMLMediaElement.prototype.play = function () {
            const pressed = window.event?.target?.id === "play";
            const refusal = new DOMException("", "NotAllowedError");
            return pressed ? play.call(this) : Promise.reject(refusal);
        };
    """)
    begin(page, study)
    press(page, "Play")
    page.evaluate("""() => {
        Object.defineProperty(document, "hidden", {value: true, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
        delete document.hidden;
    }""")
    press(page, "Play")
    watch(page, 1)
    press(page, "Replay")
    choose(page, 3)
    press(page, "Next")
    on_clip(page, 2)
    evidence = Trial.objects.get(position=1).playback
    assert (evidence["replays"], evidence["hidden"]) == (1, 1)
    assert min(evidence["watch_ms"], evidence["answer_ms"], evidence["width"]) > 0


def serious(page):
    found = Axe().run(page).response["violations"]
    grave = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(each["id"], each["nodes"][0]["html"]) for each in grave]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_type_of_question_on_a_phone(page, corpus, scheme):
    about = from_template("emilya", ["x"]).dump()["demographics"]
    changes = {"questions": EVERY_TYPE, "label_key": "one", "demographics": about}
    study = factories.launched(corpus, clips_per_rater=1, instructed_checks=1, **changes)
    page.set_viewport_size({"width": 360, "height": 640})
    page.emulate_media(color_scheme=scheme)
    page.goto(f"/s/{study.pools.get().code}/")
    assert serious(page) == []
    consent(page, study)
    page.get_by_label("25-34").check()
    page.get_by_label("I prefer not to say").last.check()
    assert serious(page) == []
    press(page, "Start")
    watch(page, 1)
    choose(page, 4)
    page.locator("[name=one_other_text]").fill("boredom")
    page.locator("[name=some_sadness]").check()
    point = Trial.objects.get().instructed
    page.get_by_role("radiogroup", name=f"choose {point} here").get_by_label(str(point)).check()
    press(page, "Next")
    expect(page.get_by_role("slider")).to_be_focused()
    expect(page.get_by_role("slider")).to_be_in_viewport()
    expect(page.locator("video")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert serious(page) == []
    if scheme == "light":
        page.keyboard.press("ArrowRight")
    else:
        page.get_by_role("slider").click()
    press(page, "Next")
    expect(page.locator("#code")).to_be_visible()
    assert serious(page) == []
    trial = Trial.objects.get()
    assert (trial.passed, trial.answers["line"]) == (True, 51 if scheme == "light" else 50)
    assert (trial.answers["one"], trial.answers["one_other_text"]) == (None, "boredom")
    assert (trial.answers["some_anger"], trial.answers["some_sadness"]) == (False, True)
    assert (trial.participant.demographics["age"], trial.participant.demographics["gender"]) == (
        "25-34",
        None,
    )


def test_a_browser_without_h264_goes_back_to_the_recruiter_with_that_code(page, study):
    settings = Prolific().dump()
    pool = designing.add_pool(Pool(study=study, name="P", recruiter="prolific", settings=settings))
    page.add_init_script("HTMLMediaElement.prototype.canPlayType = () => ''")
    page.route(lambda url: url.startswith(EXIT), lambda route: route.fulfill(body="Intercepted"))
    page.goto(f"/s/{pool.code}/?PROLIFIC_PID=worker&SESSION_ID=submission", wait_until="commit")
    page.get_by_role("link", name="Return to Prolific").click()
    expect(page).to_have_url(EXIT + settings["incompatible"])
    assert not Participant.objects.exists()


def test_blocked_storage_a_dead_connection_and_a_finger_that_scrolls_past(page, corpus):
    slider = {**EVERY_TYPE[4], "key": "reset"}
    study = factories.launched(corpus, questions=[slider], label_key="", clips_per_rater=2)
    page.add_init_script("""
        Object.defineProperty(window, "localStorage", {
            get() { throw new DOMException("", "SecurityError"); },
        });
    """)
    page.clock.install()
    begin(page, study)
    watch(page, 1)
    for event in ("pointercancel", "touchend"):
        page.get_by_role("slider").dispatch_event(event)
    press(page, "Next")
    expect(page.get_by_role("alert")).to_contain_text("Please answer")
    page.get_by_role("slider").click()
    page.route("**/trials/1", lambda _: None, times=1)
    with page.expect_request("**/trials/1"):
        press(page, "Next")
    page.clock.fast_forward(30_000)
    watch(page, 2)
    assert Trial.objects.get(position=1).answers == {"reset": 50}
