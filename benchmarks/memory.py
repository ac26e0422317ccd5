"""The memory of a real box's three processes together: `python -m benchmarks.memory`.

The daemon, the camera's process and the lights' keeper run as on a board, at 1640 x 1232, with
stand-ins for picamera2 and RPi.GPIO. Shared pages are counted once.
"""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

SIZE = (1640, 1232)


def daemon(folder):
    from benchmarks.raw_camera import RawCamera
    from oralume.cli import hardware, run
    from oralume.drivers.keeper import Keeper
    from tests.drivers.gpio_stand_in import GpioModule

    hardware._camera = lambda *_: partial(RawCamera, folder / "raw.npy", SIZE)
    hardware.Keeper = partial(Keeper, library=GpioModule)
    real = hardware.real
    hardware.real = lambda settings: replace(real(settings), simulated=True)
    run.run(run.Start(None, True, folder / "data", None), 0, False)


def proportional_mb(pid):
    children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    texts = (Path(f"/proc/{each}/smaps_rollup").read_text() for each in [pid, *children.split()])
    return [int(re.search(r"^Pss: +(\d+)", text, re.M)[1]) * 1024 / 1e6 for text in texts]


def used(address):
    from oralume.cli.bench.screen import Screen

    with Screen(address) as screen:
        for page in (page for name in ("One", "Two") for page in screen.new_visit(name)):
            for _ in range(5):
                screen.get(f"{page}/preview")
            screen.form(page)()


def prepare(folder):
    import numpy as np

    from oralume.drivers.sim.mouth import Condition, Mouth
    from tests.drivers.stand_ins import mosaic

    white = Mouth(1, Condition.HEALTHY).view("palate", SIZE).white.clip(0, 1) * 65535
    np.save(folder / "raw.npy", mosaic(white, "RGGB", 10))
    (folder / "data").mkdir()
    (folder / "data" / "oralume.toml").write_text('[camera]\nkind = "pi"\n')


def main():
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "benchmarks.memory"]
        # In a process of its own, so that this one shares no library's pages with the box.
        subprocess.run([*command, "prepare", folder], check=True)
        options = {"stdout": subprocess.PIPE, "env": os.environ | {"RUNTIME_DIRECTORY": folder}}
        with subprocess.Popen([*command, "daemon", folder], text=True, **options) as process:
            address, seen = re.search(r"http\S+", process.stdout.readline())[0], []
            (worker := threading.Thread(target=used, args=(address,))).start()
            while worker.is_alive():
                with suppress(OSError):
                    seen.append(proportional_mb(process.pid))
                time.sleep(0.005)
            process.terminate()
    for name, parts in (("At its peak", max(seen, key=sum)), ("Afterwards", seen[-1])):
        print(f"{name}: {sum(parts):.0f} MB, as {' + '.join(f'{part:.0f}' for part in parts)}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["prepare", folder]:
            prepare(Path(folder))
        case ["daemon", folder]:
            daemon(Path(folder))
        case _:
            main()
