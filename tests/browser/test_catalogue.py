from django.urls import reverse
from playwright.sync_api import expect

from tests.factories import run_jobs


def test_search_plot_and_download(page, sign_in, cast, corpus):
    sign_in(cast.experimenter)
    page.goto(reverse("corpus", args=[corpus.pk]))
    page.get_by_role("link", name="Features", exact=True).click()
    page.get_by_label("Search the features").fill("synchrony head")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No feature of this set matches")).to_be_visible()
    page.get_by_role("link", name="extended").click()
    page.get_by_role("link", name="Synchrony-Pitch-Head-with-Flexion-Torso").click()
    expect(page.locator("#cue h2")).to_have_text("Synchrony-Pitch-Head-with-Flexion-Torso")
    expect(page.locator("#cue path")).to_have_count(2)

    page.get_by_label("Find a clip").fill("sadness walk")
    page.keyboard.press("Enter")
    expect(page.locator("#clip option")).to_have_count(2)
    expect(page.locator("#clip option:checked")).to_contain_text("sadness · walk")

    page.get_by_role("button", name="Compute").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.goto("about:blank")
    run_jobs()
    page.go_back()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download extended").click()
    assert len(download.value.path().read_text().splitlines()) == 9
