from playwright.sync_api import expect

from analysis import erasing
from tests import factories


def test_an_experimenter_reviews_text_and_publishes_again(page, sign_in, live_server, cast, study):
    factories.fill(study.pools.get(), emotion_other_text="weary")
    factories.released(study)
    erasing.withdraw(study.participants.first())
    sign_in(cast.experimenter)
    page.goto(f"{live_server.url}/studies/{study.pk}/releases/")
    expect(page.get_by_text("4 of 8 clips are validated")).to_be_visible()
    page.get_by_label("Ratings that a validated clip needs").fill("1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("8 of 8 clips are validated")).to_be_visible()

    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Review it").click()
    review = opened.value
    review.get_by_label("weary").check()
    review.get_by_role("button", name="Save this page").click()
    expect(review.get_by_text("Your choices are saved")).to_be_visible()

    page.get_by_role("button", name="Publish again without them").click()
    expect(page.get_by_role("progressbar", name="Publish Our study")).to_be_visible()
    assert study.approved_texts.count() == 1
