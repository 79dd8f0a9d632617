from playwright.sync_api import expect

from analysis.models.sequences import Master
from corpus.models import Segment
from tests.continuous_takes import ORDER, half_labelled
from tests.factories import run_jobs


def test_from_marking_phases_to_accepting_cuts(page, sign_in, cast, tmp_path):
    corpus = half_labelled(cast.lab, tmp_path / "takes")
    corpus.actions.exclude(name="sit down").update(either_hand=True)
    sign_in(cast.experimenter)
    page.goto(f"/corpora/{corpus.pk}/sequences/")
    page.get_by_label("Phases of knock").click()
    page.get_by_role("button", name="Align the clips").click()
    run_jobs()
    page.goto(page.url)
    width = page.locator("#master").bounding_box()["width"]
    for step, name in ((10, "raise"), (30, "knock"), (70, "lower")):
        page.locator("#master").click(position={"x": width * step / 99, "y": 100})
        page.keyboard.type(name)
    page.get_by_role("button", name="Save phases").click()
    expect(page.get_by_role("link", name="Download CSV")).to_be_visible()
    assert Master.objects.get().phases == [[10, "raise"], [30, "knock"], [70, "lower"]]

    page.get_by_role("link", name="Sequences").click()
    page.get_by_role("button", name="Find actions").click()
    run_jobs()
    page.goto(page.url)
    page.get_by_role("link", name="3-anger.bvh").click()
    expect(page.locator("[data-votes]")).to_have_text(["0", "0"])
    page.get_by_label("Time", exact=True).press("End")
    expect(page.locator("[data-votes]").first).not_to_have_text("0")
    page.get_by_role("link", name="Accept or mend").click()
    expect(page.locator("#status")).to_have_text("5 clips, not saved")
    page.get_by_role("button", name="Save clips").click()
    expect(page.locator("#status")).to_have_text("5 clips, saved")
    clips = Segment.objects.clips(corpus).filter(recording__source_name="3-anger.bvh")
    assert [clip.action.name for clip in clips.order_by("start")] == ORDER
