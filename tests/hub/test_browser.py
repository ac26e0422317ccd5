"""The hub in a real browser, and one person's way from a box to a specialist and back."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from oralume.hub.fleet import tasks
from oralume.hub.store import tables
from tests.support import bundles
from tests.support.network import serving
from tests.support.process import running_box, started
from tests.support.programme import CLEAR, PASSWORD, REFER
from tests.support.worker import delay


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        opened, errors = context.new_page(), []
        opened.on("pageerror", lambda error: errors.append(error))
        opened.on("console", lambda said: "Policy" in said.text and errors.append(said.text))
        yield opened
        assert not errors


def choose_password(page):
    for name in ("password", "again"):
        page.fill(f"[name={name}]", PASSWORD)
    page.get_by_role("button", name="Save").click()


def sign_in(page, name):
    page.fill("[name=name]", name)
    page.fill("[name=password]", PASSWORD)
    page.get_by_role("button", name="Sign in").click()


def label(page, key):
    """Once the site's photo is on the screen."""
    photo = page.locator(".site:not([hidden]) img").first
    expect(photo).not_to_have_js_property("naturalWidth", 0)
    expect(photo).to_have_js_property("complete", True)
    page.keyboard.press(key)


def test_a_person_goes_from_the_box_to_a_specialist_and_back_to_the_call_list(
    worker, page, tmp_path
):
    with (
        started("hub", "run", "--sim", "--data", tmp_path / "hub", "--port", 0) as hub,
        running_box(tmp_path / "box", "--scene", "hidden") as box,
    ):
        address, link = (re.search(r"http://\S+", hub.stdout.readline())[0] for _ in range(2))
        page.goto(link)
        page.fill("[name=name]", "First Admin")
        choose_password(page)
        page.get_by_role("link", name="Boxes").click()
        page.fill("[name=name]", "North")
        page.get_by_role("button", name="Make a code").click()
        code = page.locator(".secret code").inner_text()
        page.get_by_role("link", name="Accounts").click()
        page.get_by_label("Their name").fill("Specialist One")
        page.get_by_role("button", name="Add").click()
        page.goto(page.locator(".secret code").inner_text())
        choose_password(page)

        worker.page.goto(f"{box}/hub/enrol")
        worker.fill(address=address, code=code)
        worker.go("Join", "Hub")
        worker.home()
        worker.register("ಲಕ್ಷ್ಮಿ", phone="5550012346", uses=("Photograph my mouth", "specialist"))
        worker.answer()
        worker.photograph()
        worker.finish()
        worker.page.goto(f"{box}/hub")
        worker.sees("The hub has everything.")

        page.reload()
        page.get_by_role("button", name="Review the next").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("ಲಕ್ಷ್ಮಿ")
        page.wait_for_load_state()
        for key in "11311111":
            label(page, key)
        expect(page.get_by_text("The box said")).to_be_hidden()
        page.keyboard.type("dCarc\nuwCall them today\n\n")
        expect(page.get_by_text("The box said")).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.press("Enter")
        expect(page.get_by_text("Your review is saved")).to_be_visible()

        worker.touch("Send now")
        worker.sees("Urgent call")
        worker.home()
        worker.sees("A specialist says urgent")
        worker.go("Call list")
        worker.go("5550012346", "Follow-up")
        worker.sees("Tongue, right side. Call them today")
        worker.go("Agreed to go", "Call list")
        expect(worker.page.locator(".status .alarm")).to_be_hidden()


def test_every_page_is_accessible_and_the_photos_zoom_together(programme, clinic, site, page):
    earlier = clinic.screen()
    clinic.screen(REFER, person_id=earlier.person.stamp.id)
    (south := programme.clinic("South")).screen()
    for each in (clinic, south):
        each.sync()
    programme.review(earlier, CLEAR)
    programme.account("Everything", ("specialist", "manager", "admin"), password=True)
    (model := programme.folder / "model.oralume").write_bytes(bundles.shifted("other").to_bytes())
    axe, faults = Axe(), []

    def look():
        page.wait_for_load_state()
        expect(page.locator("header .simulated")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
        for each in axe.run(page).response["violations"]:
            if each["impact"] in ("serious", "critical"):
                faults.append((page.url, each["id"], each["nodes"][0]["html"]))

    with serving(site) as address:
        page.goto(address)
        look()
        sign_in(page, "Everything")
        page.get_by_role("link", name="Models").click()
        page.set_input_files("[name=bundle]", model)
        page.get_by_role("button", name="Upload and compare").click()
        expect(page.get_by_text("It is scoring")).to_be_visible()
        tasks.do_next(programme.hub)
        links = [each.get_attribute("href") for each in page.locator("header nav a").all()]
        for path in reversed([*links, "/nowhere"]):
            page.goto(address + path)
            look()
        page.get_by_role("button", name="Review the next").click()
        expect(page.get_by_text("1. Your own reading")).to_be_visible()
        look()
        page.keyboard.type("ol++")
        photos = page.locator(".stage .view").filter(visible=True)
        expect(photos).to_have_count(6)
        zooms = photos.evaluate_all("all => all.map(each => getComputedStyle(each).transform)")
        assert {each.split(",")[0] for each in zooms} == {"matrix(2.25"}
        page.keyboard.type("0")
        for key in "11":
            label(page, key)
        page.keyboard.type("dNor\nn\n")
        expect(page.get_by_text("2. Confirm or change")).to_be_visible()
        look()
        page.close()
    assert faults == []


def test_a_box_is_revoked_only_after_a_yes_however_soon_the_click_comes(
    programme, clinic, site, page
):
    programme.account("First Admin", ("admin",), password=True)
    page.add_init_script(
        "requestAnimationFrame(function click() {"
        "  const button = document.querySelector('.danger');"
        "  button ? button.click() : requestAnimationFrame(click);"
        "})"
    )
    delay(page, "confirm.js")
    answers = []
    page.on("dialog", lambda asked: (answers.append(asked.message), asked.dismiss()))
    with serving(site) as address:
        page.goto(address)
        sign_in(page, "First Admin")
        with page.expect_event("dialog"):
            page.get_by_role("link", name="Boxes").click()
        assert answers == ["It will need a new code. Revoke North?"]
        page.close()
    assert not programme.rows(tables.boxes, revoked=True)
