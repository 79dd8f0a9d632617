from playwright.sync_api import expect

from studies.models import Pool
from tests import factories


def after_the_jobs(page):
    expect(page.locator("[data-job]").first).to_be_visible(timeout=20_000)
    factories.run_jobs()
    expect(page.locator("[data-job]")).to_have_count(0, timeout=20_000)


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def test_from_an_uploaded_folder_to_a_release(page, sign_in, cast, takes):
    sign_in(cast.experimenter)
    page.goto("/")
    click(page, "Import recordings", "link")
    page.get_by_label("Corpus").fill("Uploaded")
    page.get_by_label("Or a whole folder").set_input_files(takes)
    click(page, "Upload and preview")
    after_the_jobs(page)
    expect(page.get_by_text("anger (4), sadness (4)")).to_be_visible()
    click(page, "Import")
    after_the_jobs(page)
    expect(page.locator(".facts")).to_contain_text("Imported8")

    click(page, "Actors", "link")
    page.get_by_label("Tick all").check()
    page.get_by_label("Consent of the ticked actors").select_option("4")
    click(page, "Record consent")
    click(page, "New study", "link")
    page.get_by_label("Title").fill("Two clips")
    page.get_by_label("walk").uncheck()
    page.get_by_label("Clips in all").fill("2")
    click(page, "Create and render")
    after_the_jobs(page)
    click(page, "Rules", "link")
    page.get_by_label("Ratings a clip").fill("1")
    click(page, "Save")
    click(page, "Overview", "link")
    click(page, "Start a pilot")
    after_the_jobs(page)
    expect(page.get_by_text("have given 2 of 2 valid ratings")).to_be_visible()
    click(page, "Read the pilot's report", "link")
    expect(page.get_by_alt_text("Perceived against intended").first).to_be_visible()
    expect(page.get_by_text("simulated").first).to_be_visible()

    click(page, "Overview", "link")
    click(page, "Launch")
    expect(page.locator(".study-link")).to_be_visible()
    pool = Pool.objects.get(simulated=False)
    expect(page.locator(".study-link")).to_contain_text(f"/s/{pool.code}/")
    assert {s.segment.action.name for s in pool.study.stimuli.all()} == {"knock"}

    factories.fill(pool)
    click(page, "Close")
    expect(page.get_by_role("heading", name="Two clips Closed")).to_be_visible()
    click(page, "Recruiting", "link")
    click(page, "Export approvals (1)")
    with page.expect_download() as download:
        click(page, "Approvals of", "link")
    assert download.value.path().read_text().split() == [pool.participants.get().completion_code]

    click(page, "Results", "link")
    click(page, "Update the results")
    after_the_jobs(page)
    for figure in ("Perceived against intended", "Predicted against intended", "Mean rating"):
        picture = page.get_by_alt_text(figure).first
        picture.scroll_into_view_if_needed()
        expect(picture).not_to_have_js_property("naturalWidth", 0)
    expect(page.get_by_text("intended one for 100% of the clips")).to_be_visible()

    page.get_by_role("navigation", name="Study").get_by_role("link", name="Releases").click()
    page.get_by_label("Publish now, although raters can still withdraw").check()
    click(page, "Publish")
    after_the_jobs(page)
    click(page, "Two clips, version 1", "link")
    with page.expect_download() as download:
        click(page, "labels.csv", "link")
    assert len(download.value.path().read_text().splitlines()) == 3
