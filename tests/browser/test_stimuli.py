from django.urls import reverse
from playwright.sync_api import expect

from studies.models import SavedStyle
from tests.factories import run_jobs
from tests.studies.stimuli.making import film

CORNER = "canvas => canvas.getContext('2d').getImageData(2, 2, 1, 1).data[0]"


def test_the_preview_warms_up_and_follows_the_settings(page, sign_in, cast, corpus):
    sign_in(cast.experimenter)
    held, asked = [], []
    page.route("**/preview.png*", lambda route: held.append(route), times=1)
    page.on("request", lambda request: "preview.png" in request.url and asked.append(request.url))
    page.goto(reverse("new-style", args=[corpus.pk]))
    canvas, status = page.locator("canvas"), page.locator("#preview [role=status]")
    expect(status).to_contain_text("Warming up")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(canvas).to_be_visible(timeout=120_000)
    expect(status).to_be_hidden()
    assert canvas.evaluate(CORNER) > 200

    def drawn_after(change):
        with page.expect_response("**/preview.png*"):
            change()
        expect(page.locator("#preview")).to_have_attribute("aria-busy", "false")
        return canvas.evaluate("canvas => canvas.toDataURL()")

    points = drawn_after(lambda: page.get_by_label("Display").select_option("points"))
    assert canvas.evaluate(CORNER) < 10
    drag = """slider => { for (let step = 20; step >= 0; step--) {
        slider.value = step / 50; slider.dispatchEvent(new Event("input", {bubbles: true})) } }"""
    assert drawn_after(lambda: page.get_by_label("Time").evaluate(drag)) != points
    expect(page.locator("output")).to_contain_text("0.0 of")
    assert len(asked) == 3

    drawn_after(lambda: page.get_by_label("Distance").fill("99"))
    expect(status).to_contain_text("less than or equal to 20")
    drawn_after(lambda: page.get_by_label("Distance").fill("9"))
    expect(status).to_be_hidden()
    page.get_by_label("Name").fill("Points")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("link", name="Points")).to_be_visible()
    style = SavedStyle.objects.get().style
    assert (style.display, style.distance) == ("points", 9)


def test_an_uploaded_video_plays_in_the_list(page, sign_in, cast, tmp_path):
    sign_in(cast.experimenter)
    page.goto(reverse("add-videos", args=[cast.lab.corpora.create(name="Films").pk]))
    page.get_by_label("Files", exact=True).set_input_files(film(tmp_path / "take.mov"))
    page.get_by_label("Emotion", exact=True).fill("Joy")
    page.get_by_role("button", name="Upload").click()
    page.wait_for_url("**/video-uploads/*/")
    run_jobs()
    page.get_by_role("link", name="Watch the videos").click()
    video = page.get_by_label("joy, no action")
    assert video.evaluate("video => video.play().then(() => video.duration)") == 1
