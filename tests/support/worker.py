"""A health worker at the touchscreen."""

import shutil
import time
from contextlib import contextmanager
from pathlib import Path

from babel.support import Translations
from playwright.sync_api import expect, sync_playwright

from oralume import webui

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
SMALL_SCREEN = {"width": 800, "height": 480}
PASSPHRASE, PIN = "four words for testing", "2580"

expect.set_options(timeout=20_000)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        yield browser
        browser.close()


def delay(page, script):
    """As on a busy board or a slow line, where a page could be drawn long before a script runs."""

    def late(route):
        time.sleep(0.3)
        route.continue_()

    page.route(f"**/{script}", late)


class Worker:
    """Finds everything by the words on the screen, given in English whatever its language.

    `look` is called at each new screen.
    """

    def __init__(self, page, look=lambda name: None, language="en"):
        self.page = page
        self.look = look
        self.touches = 0
        self.said = Translations.load(
            Path(webui.__file__).with_name("translations"), language
        ).gettext

    def touch(self, name):
        roles = ("button", "link", "radio", "checkbox")
        main, said = self.page.locator("main, .bar"), self.said(name)
        first, *rest = (main.get_by_role(role, name=said) for role in roles)
        for other in rest:
            first = first.or_(other)
        first.first.tap()
        self.touches += 1

    def choose(self, name):
        self.page.get_by_role("radio", name=self.said(name), exact=True).tap()
        self.touches += 1

    def fill(self, **fields):
        """As from a real keyboard, which puts the one on the screen away."""
        for name, text in fields.items():
            self.page.locator(f"input[name={name}]").fill(text)

    def keys(self, *names):
        for name in names:
            self.page.locator(".keyboard").get_by_role(
                "button", name=self.said(name), exact=True
            ).tap()

    def sees(self, text):
        expect(self.page.get_by_text(self.said(text)).filter(visible=True).first).to_be_visible()

    def is_at(self, title, screen=None):
        expect(self.page.get_by_role("heading", level=1)).to_have_text(self.said(title))
        self.page.wait_for_load_state()
        if screen:
            self.look(screen)

    def go(self, name, title=None, screen=None):
        self.touch(name)
        self.is_at(title or name, screen)

    def home(self, screen=None):
        self.go("Home", "Oralume", screen)

    def set_up(self, name="Supervisor One"):
        """Returns the recovery code."""
        self.go("Set up this box", "First start", "start-facility")
        self.fill(facility="Test health centre", refer_to="Test district hospital")
        self.touch("Next")
        self.look("start-date")
        self.touch("Next")
        self.fill(name=name, pin=PIN)
        self.look("start-supervisor")
        self.touch("Next")
        self.fill(new_passphrase=PASSPHRASE, again=PASSPHRASE)
        self.look("start-passphrase")
        self.go("Save", "Recovery code", "recovery-code")
        code = self.page.locator(".code").inner_text()
        self.go("I have written it down", "Workers")
        return code

    def add_worker(self, name, pin):
        self.go("Add a worker")
        self.fill(name=name, pin=pin)
        self.look("add-worker")
        self.touch("Next")
        self.fill(new_passphrase=f"{name} has a passphrase", again=f"{name} has a passphrase")
        self.go("Save", "Workers", "workers")

    def unlock(self, passphrase=PASSPHRASE):
        self.is_at("Unlock the box", "unlock")
        self.fill(passphrase=passphrase)
        self.touch("Unlock")

    def sign_in(self, name="Supervisor One", pin=PIN):
        self.is_at("Who is working?", "who")
        self.go(name, screen="pin")
        with self.page.expect_navigation():
            self.keys(*pin)

    def register(
        self, name="Test Person", age="52", uses=("Photograph my mouth and keep a record",), **more
    ):
        self.go("New person", screen="keyboard")
        self.fill(name=name, age=age, **more)
        self.choose("Female")
        self.look("register")
        self.touch("Next")
        for use in uses:
            self.touch(use)
        self.look("consent")
        self.touch("Save")

    def answer(self, red_flag="None of these", habits=(), first_site="Right cheek"):
        self.is_at("Before you look")
        self.look("red-flags")
        self.touch(red_flag)
        if red_flag != "None of these":
            self.touch("Next")
        self.choose("No")
        for tile in (*habits, "Fresh sleeve on the probe", "Eye protection on both of you"):
            self.touch(tile)
        self.look("habits")
        self.go("Start photos", first_site)

    def press(self, button=None):
        """On the screen, or by calling `button`."""
        expect(self.page.locator(".shutter")).to_be_enabled()
        with self.page.expect_navigation():
            (button or self.page.locator(".shutter").tap)()

    def photograph(self, presses=8, button=None, screen="capture"):
        for press in range(presses):
            expect(self.page.locator(".live")).to_be_visible()
            self.look(f"{screen}-{press + 1}")
            self.press(button)

    def finish(self, answer="No, nothing", screen="result"):
        self.is_at("Your own finding", f"before-{screen}")
        self.go(answer, "Screening result", screen)

    def outcome(self):
        return self.page.locator(".outcome h2").inner_text()
