from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from analysis.sharing.terms import set_terms
from tests import factories


def test_a_stranger_signs_up_signs_watches_and_downloads(page, study):
    def check():
        assert [each["id"] for each in Axe().run(page).response["violations"]] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

    factories.fill(study.pools.get())
    factories.released(study)
    set_terms(study, access="agreement")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/releases/")
    page.get_by_role("link", name="Our study, version 1").click()
    expect(page.locator("video")).to_have_count(0)
    page.get_by_role("link", name="Create an account").click()
    page.get_by_label("Email").fill("guest@example.org")
    for field in page.locator("input[type=password]").all():
        field.fill("a long enough phrase")
    page.get_by_role("button", name="Create my account").click()

    page.get_by_label("Your full name").fill("A Reader")
    page.get_by_label("Your institution").fill("An institute")
    page.get_by_label("I have read the agreement").check()
    check()
    page.get_by_role("button", name="Sign", exact=True).click()
    expect(page.locator("#access")).to_contain_text("You have access to every version")
    check()
    page.get_by_role("button", name="Play").first.click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.locator("video").first).not_to_have_js_property("currentTime", 0)
    with page.expect_download() as download:
        page.get_by_role("link", name="labels.csv").click()
    assert download.value.path().read_text().startswith("clip,")
    page.get_by_role("link", name="Codebook", exact=True).click()
    expect(page.locator(".document table").first).to_be_visible()
    check()
