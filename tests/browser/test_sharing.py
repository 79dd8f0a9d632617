"""An analyst who has only a release's address, under each kind of access."""

import zipfile

import pandas as pd
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from analysis.sharing.granting import decide
from analysis.sharing.terms import set_terms
from corpus.models import Consent
from corpus.motion.reading import read_motion
from tests import factories


def look(page):
    assert [each["id"] for each in Axe().run(page).response["violations"]] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def sign_up_and_fill_in(page, email):
    expect(page.locator("video")).to_have_count(0)
    expect(page.get_by_role("link", name="labels.csv")).to_have_count(0)
    follow(page, "Create an account")
    page.get_by_label("Email").fill(email)
    for field in page.locator("input[type=password]").all():
        field.fill("a long enough phrase")
    page.get_by_role("button", name="Create my account").click()
    page.get_by_label("Your full name").fill("A Reader")
    page.get_by_label("Your institution").fill("An institute")
    page.get_by_label("I have read the agreement").check()


def new_token(page):
    expect(page.locator("#access")).to_contain_text("You have access to every version")
    follow(page, "token")
    page.get_by_role("button", name="Create a token").click()
    token = page.locator("#token").inner_text()
    follow(page, "Our study, version 1")
    return token


def downloaded(page, name):
    with page.expect_download() as download:
        follow(page, name)
    return download.value.path()


def use(page):
    loaded = {}
    exec(page.locator("#python").inner_text(), loaded)
    assert [len(loaded[name]) for name in ("labels", "validated", "ratings")] == [8, 8, 16]
    page.get_by_role("button", name="Play").first.click()
    expect(page.locator("video").first).not_to_have_js_property("currentTime", 0)
    clips = pd.read_csv(downloaded(page, "clips.csv"))
    with zipfile.ZipFile(downloaded(page, "motion.zip")) as motions:
        assert len(read_motion(motions.read(clips["motion"][0]), "clip.bvh").positions) > 1
    expect(page.locator("#citation")).to_contain_text(f"Ours. {page.url.partition('#')[0]}")


def test_a_stranger_finds_out_gets_access_loads_watches_and_cites(page, cast, study, monkeypatch):
    factories.fill(study.pools.get())
    study.corpus.actors.update(consent=Consent.MOTION)
    address = f"/releases/{factories.released(study).pk}/"
    page.set_viewport_size({"width": 390, "height": 800})

    def arrive(access):
        set_terms(study, access=access)
        page.context.clear_cookies()
        page.goto(address)

    arrive("open")
    use(page)
    look(page)

    arrive("agreement")
    for tab, says in {
        "Datasheet": "Can actors be re-identified?",
        "Licence": "Do not pass them on",
        "Codebook": "share_anger",
    }.items():
        follow(page, tab)
        expect(page.locator(".document")).to_contain_text(says)
    look(page)
    follow(page, "Overview")
    sign_up_and_fill_in(page, "signer@example.org")
    look(page)
    page.get_by_role("button", name="Sign", exact=True).click()
    monkeypatch.setenv("KINESPHERE_TOKEN", new_token(page))
    use(page)

    arrive("approval")
    sign_up_and_fill_in(page, "asker@example.org")
    page.get_by_label("What you will use the data for").fill("Gait and mood")
    page.get_by_role("button", name="Sign and send the request").click()
    expect(page.locator("#access")).to_contain_text("waits for the lab's decision")
    decide(study.access_requests.get(), cast.owner, True)
    page.reload()
    monkeypatch.setenv("KINESPHERE_TOKEN", new_token(page))
    use(page)
    fetched = study.releases.get().downloads.filter(file="motion.zip")
    assert {each.email for each in fetched} == {"", "signer@example.org", "asker@example.org"}
