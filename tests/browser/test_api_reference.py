from playwright.sync_api import expect


def test_a_token_is_made_and_tried_in_the_reference(page, sign_in, cast):
    sign_in(cast.experimenter)
    page.goto("/account/tokens/")
    page.get_by_label("What the token is for").fill("Notebook")
    page.get_by_label("What it may do").select_option("read")
    page.get_by_role("button", name="Create a token").click()
    secret = page.locator("#token").inner_text()
    page.get_by_role("link", name="API reference").click()
    page.context.clear_cookies()
    page.get_by_role("button", name="Authorize").first.click()
    page.get_by_label("auth-bearer-value").fill(secret)
    page.locator("form", has=page.get_by_label("auth-bearer-value")).get_by_text(
        "Authorize"
    ).click()
    page.locator(".close-modal").click()
    page.locator("#operations-tag-actors").click()
    actors = page.locator("#operations-actors-actors_list")
    actors.locator(".opblock-summary-control").click()
    actors.get_by_role("button", name="Try it out").click()
    actors.get_by_role("button", name="Execute").click()
    expect(actors.locator(".live-responses-table")).to_contain_text('"results": []')
