"""A hub's server, set up by the manual's own commands, and the installed box syncing with it."""

import json
import re
import urllib.request
import uuid
from contextlib import suppress
from pathlib import Path

from tests.rigs.guest_appliance import NAME, post, shell, sign_in
from tests.rigs.lines import wait
from tests.rigs.manual import followed

HUB, DATA = "http://127.0.0.1:8406", "/var/lib/oralume-hub"
DISK = Path("/var/tmp/hub-disk.img")


def hub(command, *more, data=DATA):
    as_hub = ("sudo", "-u", "oralume-hub", "/opt/oralume-hub/bin/oralume", "hub")
    return shell(*as_hub, command, "--data", data, *more)


def is_up():
    with suppress(OSError), urllib.request.urlopen(f"{HUB}/healthz") as answer:
        return answer.status == 200


def test_the_manual_puts_a_sandboxed_hub_on_an_encrypted_disk():
    shell("truncate", "--size", "200M", DISK)
    partition = Path(shell("losetup", "--find", "--show", DISK)).name
    followed(
        "hub.md", "Disk encryption", typed="a passphrase for the disk\n" * 2, PARTITION=partition
    )
    followed("hub.md", "On a server")
    wait(is_up, 240, 1)
    assert re.search(r"http\S+/\S{20,}", shell("journalctl", "-u", "oralume-hub"))
    assert shell("findmnt", "--noheadings", "--output", "SOURCE", DATA) == "/dev/mapper/oralume-hub"


def test_the_installed_box_joins_and_sends_a_visit_that_the_disk_does_not_show():
    sign_in()
    post(
        "/hub/enrol", address=HUB, code=followed("hub.md", "On a server", 1, NAME="Rig").split()[-1]
    )
    person = {"person_id": uuid.uuid4(), "name": f"Second {NAME}", "age": "70", "sex": "female"}
    post("/people/new", uses=["screening", "remote_review"], different="y", **person)
    answers = {"red_flags": "none", "photosensitive": "no", "fresh_sleeve": "y"}
    page = post(f"/people/{person['person_id']}/visit", eye_protection="y", **answers)
    visit = re.search(r"/visits/([\w-]{36})", page)
    post(f"{visit[0]}/finish", concern="yes")
    wait(lambda: json.loads(hub("check", "--json"))["visits"] == [visit[1]], 240, 2)
    shell("sync")
    assert NAME.encode() in b"".join(each.read_bytes() for each in Path(DATA).glob("hub.db*"))
    assert NAME.encode() not in DISK.read_bytes()
    assert NAME not in shell("journalctl", "--no-pager")


def test_a_backup_made_by_the_manual_is_whole():
    copy = "/var/tmp/hub-copy"
    followed("hub.md", "Backup and restore", DIR=DATA, COPY=copy)
    shell("chown", "--recursive", "oralume-hub", copy)
    assert len(json.loads(hub("check", "--json", data=copy))["visits"]) == 1
