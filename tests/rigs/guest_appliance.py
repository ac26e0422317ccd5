"""The installed box under real systemd, from first start to a flat battery. The order matters."""

import json
import os
import re
import signal
import subprocess
import threading
import time
import urllib.request
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import pytest

from tests.rigs.lines import VIOLET, WHITE, level, wait
from tests.rigs.manual import followed

ADDRESS = "http://127.0.0.1:8405"
PASSPHRASE, NAME = "four words for testing", "Unmistakable"
browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())


def shell(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def unit(name):
    return shell("systemctl", "show", "--value", "--property", name, "oralume")


def get(path):
    with browser.open(ADDRESS + path) as answer:
        return answer.read().decode()


def post(path, page=None, **fields):
    hidden = re.findall(r'name="(csrf_token|person_id)"[^>]* value="([^"]+)"', get(page or path))
    form = urlencode(dict(hidden) | fields, doseq=True).encode()
    with browser.open(ADDRESS + path, form) as answer:
        return answer.read().decode()


def health():
    with suppress(OSError):
        return json.loads(get("/healthz"))
    return {}


def sign_in():
    wait(lambda: health().get("probe"), 120, 0.2)
    if found := re.search(r"/sign-in/[\w-]{36}", get("/")):
        post(found[0], pin="2580")


def processes():
    return [
        int(pid)
        for pid in Path(f"/sys/fs/cgroup{unit('ControlGroup')}/cgroup.procs").read_text().split()
    ]


def test_the_box_boots_locked_dark_unprivileged_and_with_its_watchdog_fed():
    wait(health, 120, 0.2)
    main = unit("MainPID")
    time.sleep(10)
    assert health() == {"simulated": False, "locked": True, "model": True, "probe": True}
    assert unit("MainPID") == main
    assert (level(WHITE), level(VIOLET)) == (0, 0)
    assert Path(f"/proc/{main}").owner() == "oralume"
    assert (
        float(re.search(r"service: ([\d.]+)", shell("systemd-analyze", "security", "oralume"))[1])
        < 3
    )


def test_the_kiosk_browser_comes_up_on_the_boxs_page():
    def is_showing():
        owner = shell("id", "-u", "oralume-kiosk")
        rows = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()]
        return any(
            row[2].endswith(f":{8405:X}") and row[3] == "01" and row[7] == owner for row in rows
        )

    wait(is_showing, 240, 1)
    time.sleep(8)
    Path("/rig/screen-ready").touch()
    time.sleep(3)
    shell("systemctl", "stop", "oralume-kiosk")


def test_a_supervisor_sets_it_up_and_the_self_test_passes_through_every_real_library():
    moment = dict(zip(("day", "month", "year", "hour", "minute"), (2, 3, 2027, 9, 0), strict=True))
    secrets = {"pin": "2580", "new_passphrase": PASSPHRASE, "again": PASSPHRASE}
    post("/start/new", facility="Rig", refer_to="Rig", name="Rig", **moment, **secrets)
    post("/people/new", name=NAME, age="40", sex="male", uses="screening")
    page = post("/self-test")
    assert re.findall(r'<li class="(refer|incomplete)">.*?</span>(.*?)\s*</li>', page, re.S) == [
        ("incomplete", "Power and heat")
    ]


@pytest.mark.parametrize(
    ("blow", "everyone", "most_s"),
    [
        (signal.SIGKILL, False, 1.5),
        (signal.SIGSTOP, False, 1.5),
        (signal.SIGKILL, True, 10),
        (signal.SIGSTOP, True, 15),
    ],
    ids=["daemon killed", "daemon frozen", "all killed", "all frozen"],
)
def test_violet_ends_low_and_the_box_comes_back_unlocked(blow, everyone, most_s):
    """The keeper acts if it lives. If not, only systemd's last step is left to lower the line."""
    sign_in()
    main = int(unit("MainPID"))
    victims = sorted(processes(), reverse=True) if everyone else [main]

    def press():
        with suppress(OSError):
            post("/self-test")

    threading.Thread(target=press, daemon=True).start()
    wait(lambda: level(VIOLET))
    time.sleep(0.01)
    for victim in victims:
        os.kill(victim, blow)
    if everyone:
        time.sleep(0.05)
        assert level(VIOLET) == 1
    taken_s = wait(lambda: not level(VIOLET))
    print(f"violet went out after {taken_s:.2f} s")
    assert taken_s < most_s
    # It was not the next daemon that lowered the line.
    assert int(unit("MainPID")) in (0, main)
    wait(lambda: int(unit("MainPID")) not in (0, main) and health(), 120, 0.2)
    assert not health()["locked"]
    assert (level(WHITE), level(VIOLET)) == (0, 0)


def test_a_stick_is_mounted_and_the_sandboxed_daemon_backs_up_to_it():
    sign_in()
    (stick,) = Path("/media/oralume").iterdir()
    post("/backup", stick=stick.name)
    wait(lambda: "Finished" in get("/stick"), 60, 0.5)
    assert list(stick.glob("oralume-*/box.db"))


def test_installing_again_upgrades_and_keeps_the_records():
    before, config = (
        Path("/opt/oralume/current").resolve(),
        Path("/boot/firmware/config.txt").read_text(),
    )
    subprocess.run(["/rig/source/systemd/install", "pi"], check=True)
    assert Path("/opt/oralume/current").resolve() != before
    assert Path("/boot/firmware/config.txt").read_text() == config
    assert "gpio=17,27,23=op,dl" in config
    sign_in()
    assert NAME in get("/find/matches?typed=unmis")


def test_nothing_about_a_person_is_in_the_journal_or_in_the_clear_on_the_card():
    assert NAME not in shell("journalctl", "--no-pager")
    found = subprocess.run(["grep", "-rl", NAME, "/var/lib/oralume", "/media/oralume", "/home"])
    assert found.returncode == 1


def test_the_bring_up_checklists_commands_pass_on_the_boxs_own_folder():
    said = followed("hardware.md", "Bring-up checklist")
    print(said)
    assert re.search(r"^ok +Light strength", said, re.M)
    assert re.search(r"=+ \d+ passed in", said)


def test_the_benchmark_runs_on_a_slow_board():
    shell("systemctl", "stop", "oralume")
    said = shell("oralume", "bench")
    shell("systemctl", "start", "oralume")
    print(said)
    assert "Memory at its peak" in said
