"""A camp's day in a real browser, with the test working the probe's button and the power."""

from datetime import datetime, timedelta

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from oralume.drivers.sim.view import View
from oralume.screening import slip
from oralume.screening.person import Use
from oralume.screening.records import Habit
from oralume.webui import words
from tests.support import making
from tests.support.worker import PIN, SMALL_SCREEN, delay

# The first script imports this one, and the others wait their turn.
EVERY_SCRIPT = "draft.js"


@pytest.fixture(params=[SMALL_SCREEN, {"width": 1280, "height": 720}], ids=["800x480", "1280x720"])
def worker(request, worker):
    worker.page.set_viewport_size(request.param)
    return worker


@pytest.fixture
def code(served, worker):
    """A box just set up, and its recovery code."""
    served.start()
    worker.page.goto(served.address)
    recovery = worker.set_up()
    worker.add_worker("Worker Two", "1357")
    worker.go("Done", "Oralume")
    return recovery


def test_a_clean_visit_takes_at_most_fifteen_touches_with_the_probes_button(worker, served, demo):
    making.score_always(demo, 0.1)
    served.rig.scene = making.Showing(making.mouth_view())
    worker.register(uses=[str(text) for text in words.USES.values()])
    worker.answer(habits=["Areca nut or paan"])
    worker.photograph(button=served.rig.panel.press)
    worker.finish()
    assert worker.outcome() == "Routine"
    worker.sees(str(words.ADVICE[Habit.ARECA]))
    worker.go("Done", "Oralume")
    assert worker.touches <= 15
    assert served.rig.panel.last_beeps == 1


@pytest.mark.parametrize(
    ("layout", "keys", "name"),
    [
        ([], "U m a Space D x Delete e v i", "Uma Devi"),
        (["अआ"], "स ी त ा", "सीता"),
        (["ಅಆ"], "ಲ ಕ ್ ಷ ್ ಮ ಿ", "ಲಕ್ಷ್ಮಿ"),
    ],
    ids=["latin", "devanagari", "kannada"],
)
def test_a_person_is_registered_and_found_with_the_screens_keyboard_alone(
    worker, demo, layout, keys, name
):
    worker.go("New person")
    worker.keys(*layout, *keys.split(), "Next", *"4-3-1975", "Next", *"5550012346", "Next", "Done")
    for touch in ("Other", "Next", "Photograph my mouth and keep a record"):
        worker.touch(touch)
    worker.go("Save", "Before you look")
    details = demo.cases.numbered(1).details
    assert (details.name, str(details.born), details.phone) == (name, "1975-03-04", "5550012346")
    worker.home()
    worker.go("Find a person")
    worker.keys(*layout, *(keys.split()[:3] if layout else "um"))
    worker.go(name, "Their record")


def test_an_idle_screen_locks_and_resumes_a_half_filled_form_in_another_language(
    worker, served, code
):
    worker.go("New person")
    worker.fill(name="Half Done", age="47")
    worker.choose("Male")
    worker.touch("Next")
    served.rig.clock.skipped_s += 301
    worker.is_at("Who is working?")
    assert "Half Done" not in worker.page.content()
    worker.sign_in("Worker Two", "1357")
    worker.sees("Read these out")
    worker.touch("Language")
    worker.touch("हिन्दी")
    expect(worker.page.locator("html")).to_have_attribute("lang", "hi")
    expect(worker.page.locator("[name=name]")).to_have_value("Half Done")
    expect(worker.page.locator("[name=uses]").first).to_be_visible()


def test_a_power_cut_at_noon_costs_a_passphrase_a_pin_and_the_date(worker, served, code):
    worker.register()
    worker.answer()
    worker.photograph(2)
    served.cut_power()
    worker.unlock("not the passphrase")
    worker.sees("That is not a passphrase")
    worker.unlock("Worker Two has a passphrase")
    worker.sign_in("Worker Two", "1357")
    worker.is_at("Date and time")
    worker.fill(year="9027")
    worker.touch("This is right")
    worker.sees("That is not a real date and time.")
    worker.fill(year="2099")
    worker.touch("This is right")
    worker.sees("The last record is from")
    worker.fill(year=str(datetime.now().astimezone().year))
    worker.go("This is right", "Tongue, right side")
    worker.photograph(1)
    served.start()
    worker.sign_in("Worker Two", "1357")
    worker.is_at("Tongue, left side")


def test_wrong_pins_slow_down_and_a_supervisor_or_the_recovery_code_resets_one(
    worker, served, code
):
    worker.touch("Lock")
    worker.sign_in("Worker Two", "0000")
    for _ in range(3):
        with worker.page.expect_navigation():
            worker.keys(*"0000")
    worker.sees("Too many wrong tries")
    worker.go("Home", "Who is working?")
    worker.go("Supervisor One")
    worker.go("Forgot the PIN", "Supervisor One")
    worker.fill(passphrase=code.lower(), pin="9999")
    worker.go("Save", "Oralume")
    for page in ("Menu", "Workers", "Worker Two"):
        worker.go(page)
    worker.fill(pin=PIN)
    worker.go("Save", "Workers")
    worker.go("Done", "Oralume")
    worker.touch("Lock")
    worker.sign_in("Worker Two")
    worker.go("Menu")
    expect(worker.page.get_by_text("Audit trail")).to_have_count(0)


def test_a_printed_slip_holds_no_personal_data_in_its_code_and_the_probe_reads_it(
    worker, served, demo
):
    visit_id = demo.visits.finish(making.begin(demo), concern=True).visit_id
    worker.page.goto(f"{served.address}/visits/{visit_id}/slip")
    worker.page.emulate_media(media="print")
    due = (demo.calendar.today() + timedelta(14)).strftime("%-d %b %Y")
    for text in ("Demo district hospital", due, "The worker's concern", "Simulated"):
        worker.sees(text)
    shot = worker.page.locator(".slip-id svg").screenshot()
    paper = cv2.resize(cv2.imdecode(np.frombuffer(shot, np.uint8), cv2.IMREAD_COLOR), (480, 480))
    assert cv2.QRCodeDetector().detectAndDecode(paper)[0] == slip.PREFIX + slip.short_id(
        demo.store.box_id, 1
    )
    light = np.pad(paper, ((0, 0), (80, 80), (0, 0)), constant_values=255) / np.float32(400) + 0.03
    served.rig.scene = making.Showing(View(light, light, light[..., 0] < 0))
    worker.page.emulate_media(media="screen")
    worker.page.goto(f"{served.address}/find")
    worker.go("Scan a slip", "Their record")


def test_no_key_of_a_scanner_is_lost_wherever_the_focus_is(worker, served, demo):
    making.begin(demo)
    ours, unknown = (slip.PREFIX + slip.short_id(demo.store.box_id, each) for each in (1, 2))
    worker.page.goto(f"{served.address}/find")
    worker.page.get_by_role("heading", level=1).tap()
    expect(field := worker.page.get_by_role("searchbox")).not_to_be_focused()
    worker.page.keyboard.type(unknown + "\n")
    worker.sees("No such slip on this box")
    expect(field).to_have_value(unknown)
    worker.page.keyboard.type(ours + "\n")
    worker.is_at("Their record")


def test_the_keyboard_opens_with_the_page_and_only_for_a_field_that_shows(worker, demo):
    delay(worker.page, EVERY_SCRIPT)
    worker.page.add_init_script(
        "addEventListener('DOMContentLoaded', () => (window.first = document.activeElement.name))"
    )
    worker.go("New person")
    assert worker.page.evaluate("window.first") == "name"
    expect(worker.page.locator(".keyboard")).to_be_visible()
    worker.fill(name="Half Done", age="47")
    worker.choose("Female")
    worker.touch("Next")
    worker.page.reload()
    worker.sees("Photograph my mouth")
    assert worker.page.locator(".keyboard").is_hidden()


def test_a_scan_made_as_soon_as_the_search_shows_is_answered(worker, served, demo):
    making.begin(demo)
    delay(worker.page, EVERY_SCRIPT)
    worker.page.goto(f"{served.address}/find", wait_until="commit")
    worker.page.evaluate("new Promise(requestAnimationFrame)")
    worker.page.keyboard.type(slip.PREFIX + slip.short_id(demo.store.box_id, 1) + "\n")
    worker.is_at("Their record")


def test_a_referral_falls_overdue_and_is_followed_to_its_biopsy(worker, served, demo):
    demo.visits.finish(making.begin(demo), concern=True)
    demo.calendar.set(demo.calendar.now() + timedelta(20))
    worker.go("Call list")
    worker.sees("Overdue since")
    worker.go("Test Person", "Follow-up")
    worker.go("Agreed to go", "Call list")
    worker.sees("Due now · 0")
    for news, left in (
        ("Biopsy taken", "Get the biopsy result"),
        ("Biopsy: harmless", "Nobody needs a call"),
    ):
        worker.go("Test Person", "Follow-up")
        worker.touch("Clinic news")
        worker.go(news, "Call list")
        worker.sees(left)


def test_consent_is_withdrawn_and_a_person_erased(worker, served, demo):
    demo.visits.capture(visit_id := making.begin(demo), "palate")
    person_id = demo.cases.get(visit_id).person.stamp.id
    worker.page.goto(f"{served.address}/people/{person_id}")
    worker.go("Consent")
    worker.touch("for research")
    worker.go("Save", "Their record")
    assert demo.cases.consent(person_id).uses == (Use.SCREENING, Use.REMOTE_REVIEW)
    worker.go("Consent")
    worker.go("Erase this person", "Test Person")
    worker.go("Erase this person", "Oralume")
    worker.go("Find a person")
    worker.keys(*"test")
    worker.sees("Nobody found")
    assert not list(served.data.glob("images/*/*"))


def test_a_disk_that_fills_during_a_visit_refuses_the_photo_and_loses_nothing(worker, served, demo):
    worker.register()
    worker.answer()
    worker.photograph(1)
    served.start(as_demo=True, reserve_mb=10**9)
    worker.page.reload()
    worker.press()
    worker.sees("The storage is full. Finish this visit")
    assert served.rig.panel.last_beeps == 3
    worker.touch("Finish")
    worker.finish()
    assert len(served.station.box.cases.recent()[0].captures) == 1
