"""The hardware contract.

Plain `pytest` holds the box's own probe to it: stop the service, and put the probe in its test
cap. `pytest --sim` holds the simulator to it, and each real driver wired to the simulator.
"""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from oralume.cli.hardware import real
from oralume.drivers.clock import SystemClock
from oralume.drivers.gpio import Gpio
from oralume.drivers.hardware import HardwareError
from oralume.drivers.picamera import PiCamera
from oralume.drivers.sim.clock import VirtualClock
from oralume.drivers.sim.rig import Rig
from oralume.drivers.sim.scenes import Mouths
from oralume.drivers.usb import UsbCamera
from oralume.firmware import settings
from tests.drivers import stand_ins
from tests.drivers.contract import *  # noqa: F403
from tests.drivers.contract import opened
from tests.drivers.gpio_stand_in import PINS, GpioModule

SIZE = (640, 480)
CAMERAS = {
    "pi-4": lambda rig: PiCamera(
        rig.clock, SIZE, 12, 1, lambda: stand_ins.Picamera2(rig, "SBGGR10")
    ),
    "pi-5": lambda rig: PiCamera(
        rig.clock, SIZE, 12, 1, lambda: stand_ins.Picamera2(rig, "SGRBG16")
    ),
    "usb": lambda rig: UsbCamera(rig.clock, SIZE, None, 120, False, lambda _: stand_ins.Uvc(rig)),
}


def pytest_generate_tests(metafunc):
    simulated = ["virtual-clock", "real-clock", *CAMERAS]
    kinds = simulated if metafunc.config.getoption("--sim", False) else ["probe"]
    metafunc.parametrize("hardware", kinds, indirect=True)


@pytest.fixture
def hardware(request):
    kind = request.param
    if kind == "probe":
        try:
            chosen = real(settings.read(Path(os.environ.get("ORALUME_DATA", "/var/lib/oralume"))))
        except HardwareError as error:
            pytest.skip(f"no real probe here ({error}); pytest --sim tests the simulated one")
    else:
        rig = Rig(Mouths(), SystemClock() if kind == "real-clock" else VirtualClock(), SIZE)
        chosen = rig.hardware
        if kind in CAMERAS:
            lights = Gpio(GpioModule(rig), PINS, rig.clock)
            chosen = replace(chosen, camera=CAMERAS[kind](rig), lights=lights)
    with opened(chosen) as ready:
        yield ready
