from playwright.sync_api import expect

from tests import factories


def test_an_experimenter_trains_a_model_and_labels_a_file(page, sign_in, cast, corpus, takes):
    sign_in(cast.experimenter)
    page.goto(f"/corpora/{corpus.pk}/")
    page.get_by_role("link", name="Analyses").click()
    page.get_by_role("link", name="Saved model").click()
    page.get_by_label("Name").fill("First try")
    page.get_by_label("Method").select_option("forest")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    factories.run_jobs()
    page.get_by_role("link", name="Read its report").click()
    expect(page.get_by_role("heading", name="Calibration")).to_be_visible()

    page.goto(f"/corpora/{corpus.pk}/analyses/")
    page.get_by_role("link", name="First try").click()
    page.get_by_label("Files").set_input_files(corpus_file := min(takes.rglob("*anger*.bvh")))
    page.get_by_role("button", name="Upload and label").click()
    page.wait_for_url("**/labellings/*/")
    factories.run_jobs()
    expect(page.get_by_role("row", name=corpus_file.name).get_by_role("cell").nth(1)).to_have_text(
        "anger"
    )
