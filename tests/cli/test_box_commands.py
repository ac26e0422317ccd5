"""`run`, `simulate` and `check`."""

import json
import os
import random
import socket
import subprocess
import sys
import time
import urllib.request
from urllib.parse import urlsplit

import pytest

from oralume.firmware.store import keys
from oralume.firmware.store.folder import Store
from tests.support.process import COMMAND, error_of, json_lines, oralume, running_box, started


@pytest.fixture
def small(data):
    """Small frames, so that more of the time goes on saving them."""
    data.mkdir()
    (data / "oralume.toml").write_text("[simulator]\nwidth = 200\nheight = 150\n")
    return data


def checked(data):
    (report,) = json_lines(oralume("check", "--data", data, "--json"))
    return report


def test_check_lists_what_simulate_printed(small):
    finished = oralume("simulate", "--people", 2, "--data", small, "--scene", "Cancer")
    assert (finished.returncode, finished.stderr) == (0, "")
    assert checked(small) == {
        "ok": True,
        "simulated": True,
        "visits": finished.stdout.split(),
        "unfinished": [],
        "problems": [],
    }
    assert len(finished.stdout.split()) == 2


def test_kill_9_never_loses_a_visit_that_was_printed(small):
    printed, chance = [], random.Random(0)
    for _ in range(8):
        with started("simulate", "--people", 1000, "--data", small) as process:
            printed.append(process.stdout.readline().strip())
            time.sleep(chance.choice([0, chance.uniform(0, 0.6)]))
            process.kill()
            printed += process.stdout.read().split()
    report = checked(small)
    assert report["ok"]
    assert set(printed) <= set(report["visits"])


@pytest.mark.parametrize("pattern", ["*.white", "box.db", "keys.json"])
def test_check_fails_on_a_damaged_folder_and_still_prints_json(small, pattern):
    oralume("simulate", "--people", 1, "--data", small)
    next(small.rglob(pattern)).write_bytes(b"damaged" * 1000)
    finished = oralume("check", "--data", small, "--json")
    assert "damaged" in error_of(finished)
    assert json.loads(finished.stdout)["ok"] is False


def test_the_box_answers_on_loopback_alone_and_can_be_checked_while_it_runs(data):
    with running_box(data) as address:
        with urllib.request.urlopen(f"{address}/healthz") as answer:
            assert json.load(answer)["simulated"]
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", urlsplit(address).port))
        assert checked(data)["ok"]
        assert "in use" in error_of(oralume("simulate", "--people", 1, "--data", data))
        taken = oralume("run", "--sim", "--data", data, "--port", urlsplit(address).port)
        assert "choose another with --port" in error_of(taken)


def test_sigterm_stops_the_box_cleanly(data):
    with started("run", "--sim", "--data", data, "--port", 0) as process:
        process.stdout.readline()
        process.terminate()
        assert process.wait(20) == 0
    assert not (data / "box.db-wal").exists()


def test_without_sim_the_box_never_falls_back_to_the_simulator(request, data):
    if not request.config.getoption("--sim"):
        pytest.skip("this could start a real probe; pytest --sim runs it")
    assert "--sim" in error_of(oralume("run", "--data", data, "--port", 0))
    assert not data.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "--scene", "cancer"], "need --sim"),
        (["run", "--sim", "--scene", "cancre"], "healthy, leukoplakia, cancer, hidden"),
        (["run", "--sim", "--fault", "fire"], "dead-white"),
        (["simulate", "--people", 0], "--people"),
        (["doctor", "--fault", "daylight"], "needs --sim"),
        (["check"], "not a box's data folder"),
        (["check", "--passphrase-file", "absent"], "absent"),
    ],
)
def test_a_mistake_is_one_line_and_makes_nothing(data, arguments, message):
    assert message in error_of(oralume(*arguments, "--data", data))
    assert not data.exists()


def test_a_real_folders_passphrase_is_asked_for_at_a_terminal_and_not_shown(data):
    Store(data, keys.create(data, False, "worker", "four words for testing")).close()
    assert "--passphrase-file" in error_of(oralume("check", "--data", data, input=""))
    ours, theirs = os.openpty()
    command = [*COMMAND, "check", "--data", data]
    with subprocess.Popen(command, preexec_fn=lambda: os.login_tty(theirs)) as process:
        assert b"Passphrase" in os.read(ours, 100)
        os.write(ours, b"four words for testing\n")
    said = os.read(ours, 1000)
    for end in (ours, theirs):
        os.close(end)
    assert (process.returncode, b"Whole: 0 finished" in said, b"four" in said) == (0, True, False)


def test_real_photos_go_through_whole_visits(data, real_photos):
    finished = oralume(
        "simulate", "--people", 2, "--data", data, "--scene", real_photos / "malignant"
    )
    assert checked(data)["visits"] == finished.stdout.split() != []


def test_doctor_passes_a_sound_probe_and_says_what_to_do_about_a_broken_one():
    (report,) = json_lines(oralume("doctor", "--sim", "--json"))
    assert report["ok"]
    assert all(check["ok"] for check in report["checks"])
    finished = oralume("doctor", "--sim", "--fault", "no-filter")
    assert "filter" in error_of(finished)
    assert "Refit it" in finished.stdout


def test_a_locked_box_answers_healthz_and_feeds_its_watchdog(data, runtime, monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(runtime / "notify"))
        systemd.settimeout(60)
        monkeypatch.setenv("NOTIFY_SOCKET", str(runtime / "notify"))
        with running_box(data, "--no-demo") as address:
            assert [systemd.recv(99) for _ in range(3)] == [
                b"READY=1",
                b"WATCHDOG=1",
                b"WATCHDOG=1",
            ]
            with urllib.request.urlopen(f"{address}/healthz") as answer:
                assert json.load(answer)["locked"]


def test_help_imports_nothing_heavy():
    finished = oralume("--help", env={"PYTHONPROFILEIMPORTTIME": "1", "PATH": sys.exec_prefix})
    assert "analyze" in finished.stdout
    assert not any(
        f" {name}\n" in finished.stderr for name in ("numpy", "cv2", "flask", "pydantic")
    )
