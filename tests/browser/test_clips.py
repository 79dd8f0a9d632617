from playwright.sync_api import expect

from corpus.models import Recording, Skeleton
from corpus.motion.synthetic import long_walk
from tests import factories
from tests.corpus.nameless import ANSWER, import_nameless

# How many pixels of the figure are clearly orange, and how many clearly blue.
SIDES = """() => {
  const canvas = document.querySelector(".scene canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const counts = [0, 0];
  for (let n = 0; n < data.length; n += 4) {
    const warmth = data[n] - data[n + 2];
    if (data[n + 3] > 250 && Math.abs(warmth) > 70) counts[+(warmth < 0)]++;
  }
  return counts;
}"""


def wait_for_figure(page):
    for _ in range(100):
        if min(page.evaluate(SIDES)) > 200:
            return
        page.wait_for_timeout(100)
    raise AssertionError("no figure with two sides was drawn")


def test_cutting_a_take_by_key_pointer_and_proposal(page, sign_in, cast, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "walk.bvh").write_text(long_walk([90], "anger").bvh)
    recording = factories.imported(cast.lab, folder).corpus.recordings.get()
    sign_in(cast.experimenter)
    page.goto(f"/recordings/{recording.pk}/")
    wait_for_figure(page)
    timeline, status = page.locator("#timeline"), page.locator("#status")

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    def saved():
        page.get_by_role("button", name="Save clips").click()
        expect(status).to_contain_text(", saved")
        clips = recording.segments.filter(current=True).order_by("start")
        return list(clips.values_list("start", "stop", "action__name"))

    timeline.focus()
    press(*["Shift+ArrowRight"] * 6, "s", "[", "ArrowRight", "ArrowRight")
    page.get_by_label("Action").fill("Rest")
    assert saved() == [(0, 62, None), (62, recording.frames, "rest")]

    timeline.scroll_into_view_if_needed()
    box = timeline.bounding_box()
    page.mouse.move(box["x"] + box["width"] * 62 / recording.frames, box["y"] + 60)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 60, steps=4)
    page.mouse.up()
    (_, stop, _), (start, _, _) = saved()
    assert stop == start
    assert abs(start - recording.frames / 2) < recording.frames / 200

    press("Delete")
    expect(status).to_have_text("1 clip, not saved")
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("link", name="Its clips").click(no_wait_after=True)
    assert asked.value.type == "beforeunload"
    page.get_by_role("button", name="Undo").click()
    expect(status).to_have_text("2 clips, saved")

    page.get_by_role("button", name="Propose").click()
    expect(status).to_have_text("3 clips, not saved")
    assert [action for _, _, action in saved()] == ["walk", "turn left", "walk"]
    page.get_by_role("link", name="Its clips").click()
    page.get_by_role("link", name="walk.bvh").nth(1).click()
    expect(page.get_by_label("Action")).to_have_value("turn left")
    wait_for_figure(page)


def test_naming_the_joints_of_a_skeleton(page, sign_in, cast, tmp_path):
    batch = import_nameless(cast.lab, tmp_path / "in")
    sign_in(cast.experimenter)
    page.goto(f"/imports/{batch.pk}/")
    page.get_by_role("link", name="Name the joints").click()
    expect(page.locator("#asked")).to_have_text("Click the head")

    # The topmost point in the picture is the head.
    top = """(canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const pixel = Math.floor(data.findIndex((value, n) => n % 4 === 3 && value) / 4);
      return { x: pixel % canvas.width, y: Math.floor(pixel / canvas.width) + 3 };
    }"""
    page.wait_for_timeout(200)
    page.locator("canvas").click(position=page.locator("canvas").evaluate(top))
    expect(page.locator("#asked")).to_have_text("Click the neck")
    assert page.get_by_label("Head").input_value() in ("p4", "p5")

    for joint, name in {**ANSWER, "left_knee": ANSWER["right_knee"]}.items():
        page.select_option(f"[name={joint}]", name)
    page.get_by_role("button", name="Save and import 1 file").click()
    expect(page.get_by_role("alert")).to_contain_text("also given as another joint")
    assert Skeleton.objects.get().answer is None

    page.get_by_label("Left knee").select_option(ANSWER["left_knee"])
    page.get_by_role("button", name="Save and import 1 file").click()
    expect(page.get_by_role("status")).to_contain_text("The joints are saved")
    page.goto("about:blank")
    factories.run_jobs()
    assert (Skeleton.objects.get().answer, Recording.objects.count()) == (ANSWER, 1)
