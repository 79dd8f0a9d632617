"""`python -m tests.docs.pictures` follows the tutorial in Chromium, and takes its pictures."""

import io
import os
import secrets
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from kinesphere.commands.serve import PORT
from tests.docs import pages
from tests.docs.shell import Shell, typed

IMAGES = pages.ROOT / "docs" / "images"
WIDTH = 1100
LARGEST = 80_000  # bytes, since every clone carries each version
PATIENCE = 600_000  # milliseconds for a job, which may have to compile first
STARTED = time.monotonic()


def say(step):
    print(f"{time.monotonic() - STARTED:5.0f} s  {step}", flush=True)


def picture(page, name, height):
    page.set_viewport_size({"width": WIDTH, "height": height})
    page.mouse.move(0, 0)
    page.evaluate("scrollTo(0, 0)")
    page.wait_for_load_state("networkidle")
    image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    target = IMAGES / f"tutorial-{name}.png"
    for colours in (256, 128, 64):
        image.quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=3).save(target, optimize=True)
        if target.stat().st_size < LARGEST:
            return say(name)
    raise SystemExit(f"{target.name} is too large")


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def tab(page, name):
    page.locator(".tabs").get_by_role("link", name=name).click()


def wait_for_jobs(page):
    page.wait_for_load_state()
    expect(page.locator("[data-job]")).to_have_count(0, timeout=PATIENCE)


def upload(page, link, takes):
    page.goto(link)
    page.get_by_label("Email").fill("you@example.org")
    password = secrets.token_urlsafe()
    for field in page.locator("[type=password]").all():
        field.fill(password)
    press(page, "Create my account")
    follow(page, "Import recordings")
    page.get_by_label("Corpus").fill("Walks")
    page.get_by_label("Or a whole folder").set_input_files(takes)
    press(page, "Upload and preview")
    expect(page.get_by_text("anger (8)")).to_be_visible(timeout=PATIENCE)
    picture(page, "import", 545)
    press(page, "Import")
    wait_for_jobs(page)

    tab(page, "Actors")
    page.get_by_label("Tick all").check()
    levels = page.get_by_label("Consent of the ticked actors")
    levels.select_option(index=levels.locator("option").count() - 1)
    press(page, "Record consent")
    picture(page, "consent", 700)


def design(page):
    follow(page, "New study")
    page.get_by_label("Title").fill("First study")
    press(page, "Create and render the stimuli")
    wait_for_jobs(page)
    say("rendered")
    overview = page.url
    tab(page, "Rules")
    page.get_by_label("Ratings a clip").fill("8")
    press(page, "Save")

    follow(page, "Preview as a participant")
    page.get_by_label("I am 18 or older").check()
    page.get_by_label("I agree to take part").check()
    press(page, "Continue")
    for box in page.locator("#about [name$=dont_know]").all():
        box.check()
    press(page, "Start")
    expect(page.get_by_role("button", name="Next")).to_be_enabled(timeout=PATIENCE)
    page.locator("video").evaluate("video => video.currentTime = 1")
    page.wait_for_function("() => !document.querySelector('video').seeking")
    picture(page, "rating", 615)

    page.goto(overview)
    press(page, "Start a pilot")
    wait_for_jobs(page)
    picture(page, "pilot", 700)
    press(page, "Launch")
    expect(page.locator(".study-link")).to_be_visible()


def publish(page):
    tab(page, "Results")
    wait_for_jobs(page)
    picture(page, "report", 960)
    tab(page, "Releases")
    page.get_by_role("combobox", name="Licence").select_option("CC-BY-4.0")
    press(page, "Publish")
    wait_for_jobs(page)
    follow(page, "Choose who can download them")
    page.get_by_label("Open").first.check()
    press(page, "Save")
    follow(page, "First study, version 1")
    picture(page, "release", 690)


def main(folder):
    shell, lines = Shell(folder), typed(pages.shell_lines(pages.TUTORIAL))
    serve = lines.index("kinesphere serve")
    for line in lines[:serve]:
        shell.run(line)
    with shell.serving(lines[serve]) as server, sync_playwright() as playwright:
        say("serving")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 800})
        upload(page, server["owner_link"], folder / "kinesphere-tutorial" / "takes")
        design(page)
        publish(page)
        (code,) = pages.code(pages.TUTORIAL, "python")
        os.environ["no_proxy"] = "*"
        exec(code.replace(f"http://127.0.0.1:{PORT}", server["url"]), {})
        say("loaded")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
