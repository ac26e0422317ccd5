"""Kills QEMU, and so loses all that the guest had not flushed to its ext4 card. See power-cuts."""

import json
import random
import secrets
import socket
import subprocess
import sys
import time
from pathlib import Path


def guest(*more):
    kernel, initrd = (next(Path("root/boot").glob(name)) for name in ("vmlinuz-*", "initrd.img-*"))
    command = ["qemu-system-x86_64", "-accel", "tcg", "-cpu", "Nehalem", "-m", "600", "-no-reboot"]
    command += ["-nodefaults", "-display", "none", "-serial", "stdio"]
    command += ["-kernel", kernel, "-initrd", initrd]
    command += ["-append", "root=/dev/vda ro console=ttyS0 loglevel=1 panic=1 init=/opt/box"]
    command += ["-drive", "file=root.img,format=raw,if=virtio,readonly=on"]
    command += ["-drive", "file=card.img,format=raw,if=virtio", *more]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def heard(running, word):
    said = []
    for line in running.stdout:
        if line.startswith(word):
            return line.removeprefix(word).strip()
        said.append(line)
    sys.exit("The guest stopped:\n" + "".join(said[-80:]))


def save_a_started_guest():
    """Starting under emulation takes a minute, and coming back from this file a second."""
    Path("started").unlink(missing_ok=True)
    with guest("-monitor", "unix:monitor,server,nowait") as running:
        heard(running, "READY")
        with socket.socket(socket.AF_UNIX) as monitor:
            monitor.connect("monitor")
            monitor.sendall(b'stop\nmigrate "exec:cat > started"\nquit\n')
            running.wait()


def cuts(count, careless):
    """Returns how many visits were shown as saved, and what was wrong after a cut."""
    subprocess.run(["mkfs.ext4", "-q", "-F", "card.img", "1G"], check=True, capture_output=True)
    chance, shown = random.Random(0), set()
    for cut in range(count + 1):
        with guest(
            "-incoming", "exec:cat started", "-monitor", "unix:monitor,server,nowait"
        ) as running:
            resume(running, {"entropy": secrets.token_hex(), "careless": careless})
            report = json.loads(heard(running, "HOLDS"))
            wrong = report["problems"] + sorted(shown - set(report["visits"]))
            if not wrong and cut < count:
                shown.add(heard(running, "SAVED"))
                time.sleep(chance.choice([0, 1, 1, 1]) * chance.uniform(0, 3))
            running.kill()
            rest = running.stdout.read().split("\n")[:-1]
            shown |= {line.split()[1] for line in rest if line.startswith("SAVED")}
        if wrong:
            break
    return len(shown), wrong


def resume(running, order):
    time.sleep(0.5)
    with socket.socket(socket.AF_UNIX) as monitor:
        monitor.connect("monitor")
        while b"status: running" not in monitor.recv(65536):
            monitor.sendall(b"cont\ninfo status\n")
            time.sleep(0.2)
    print(json.dumps(order), file=running.stdin, flush=True)


def main(count):
    with Path("card.img").open("wb") as card:
        card.truncate(2**30)
    save_a_started_guest()
    if not (lost := cuts(5, careless=True)[1]):
        sys.exit("A box that never flushes its images lost nothing, so these cuts prove nothing")
    print(f"Control: a box that never flushes its files loses some: {lost[0]}", flush=True)
    shown, wrong = cuts(count, careless=False)
    if wrong:
        sys.exit(f"Lost or damaged: {wrong}")
    print(f"{count} power cuts: all {shown} visits that were shown as saved are whole")


if __name__ == "__main__":
    main(int(sys.argv[1]))
