from playwright.sync_api import expect

from analysis import runs
from tests import factories


def test_a_cell_of_the_matrix_plays_its_clips(page, sign_in, cast, study):
    factories.fill(study.pools.get(), perceive=lambda _: ["anger"])
    runs.update_results(study, False)
    factories.run_jobs()
    sign_in(cast.experimenter)
    page.goto(f"/studies/{study.pk}/results/")
    expect(page.locator(".leads figure img")).to_have_count(2)
    page.get_by_role("link", name="Intended sadness, perceived anger: 4 clips").click()
    expect(page.locator("dialog video")).to_have_count(4)
    sad = study.stimuli.filter(segment__emotion__name="sadness").order_by("pk")
    expect(page.locator("dialog figcaption")).to_have_text([f"Clip {each.pk}" for each in sad])
    page.wait_for_function("() => document.querySelector('dialog video').currentTime > 0")
    page.keyboard.press("Escape")
    expect(page.locator("dialog video")).to_have_count(0)
