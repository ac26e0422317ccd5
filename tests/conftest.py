import os
import re
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path
from types import NoneType

import pytest
from flask import Flask
from hypothesis import HealthCheck, settings
from jinja2 import Undefined

from oralume.drivers.sim.clock import VirtualClock
from oralume.drivers.sim.mouth import Condition
from oralume.drivers.sim.rig import Rig
from oralume.drivers.sim.scenes import Mouths
from oralume.firmware import station
from oralume.firmware.settings import Settings
from oralume.hub.chores import Chores
from oralume.hub.web import app
from tests.support import worker as browsing
from tests.support.programme import Programme
from tests.support.visiting import Visitor

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

PHOTOS = Path(__file__).parents[2] / "shared" / "data" / "oral-photos"


def pytest_addoption(parser):
    parser.addoption("--sim", action="store_true", help="test the simulated probe, not a real one")


@pytest.fixture(autouse=True)
def runtime(tmp_path_factory, monkeypatch):
    """Where an unlocked box keeps its key. Emptying it is a power cut."""
    monkeypatch.setenv("RUNTIME_DIRECTORY", str(folder := tmp_path_factory.mktemp("runtime")))
    return folder


def printable(value):
    """Jinja prints a misspelt name as nothing, and finds a dict's method before its key."""
    if isinstance(value, Undefined):
        assert not value._undefined_name, value._undefined_message
    else:
        assert not isinstance(value, NoneType | dict | list | tuple), value
        assert not re.search(r"<[^>]* at 0x\w+>", str(value)), value
    return value


@pytest.fixture(autouse=True, scope="session")
def _pages_print_only_text():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Flask, "jinja_options", {"finalize": printable})
        yield


@pytest.fixture
def size():
    return (320, 240)


@pytest.fixture
def rig(size):
    return Rig(
        Mouths(0, Condition.HEALTHY), VirtualClock(datetime(2027, 3, 2, 9).astimezone()), size
    )


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def boot(rig, data):
    """Starts a box on the rig. Calling it again restarts the box on the same folder."""
    with ExitStack() as stack:

        def start(chosen=None, unlocked=True):
            stack.close()
            rig.reconnect()
            start.station = stack.enter_context(
                station.running(data, rig.hardware, chosen or Settings())
            )
            return start.station.open() if unlocked else start.station

        start.stop = stack.close
        yield start


@pytest.fixture
def box(boot):
    return boot()


@pytest.fixture
def programme(tmp_path):
    with closing(Programme(tmp_path)) as made:
        yield made


@pytest.fixture
def clinic(programme):
    return programme.clinic()


@pytest.fixture
def site(programme):
    return app.create(programme.hub, Chores(programme.hub))


@pytest.fixture
def stranger(site):
    return lambda **environment: Visitor(site, **environment)


@pytest.fixture
def signed_in(programme, stranger):
    def visitor(*roles, name=None):
        account = programme.account(name or " and ".join(roles), roles, password=True)
        made = stranger()
        assert made.sign_in(account.name).status_code == 303
        return made

    return visitor


@pytest.fixture(scope="session")
def real_photos():
    folder = Path(os.environ.get("ORALUME_PHOTOS", PHOTOS))
    if not folder.is_dir():
        pytest.skip("the Oral Images Dataset is not here; set ORALUME_PHOTOS to its folder")
    return folder


@pytest.fixture(scope="session")
def browser():
    if not browsing.CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    with browsing.chromium() as launched:
        yield launched


@pytest.fixture
def worker(browser):
    with browser.new_context(viewport=browsing.SMALL_SCREEN, has_touch=True) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield browsing.Worker(page)
        assert not errors
