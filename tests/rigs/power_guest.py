#!/usr/bin/python3 -u
"""The guest's only process. It says what its card holds, and screens until the power goes."""

import fcntl
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

RESEED = 0x5207


def main():
    import numpy as np

    from oralume.cli.simulate import screen
    from oralume.drivers.sim.clock import VirtualClock
    from oralume.drivers.sim.mouth import Condition, Mouth
    from oralume.drivers.sim.rig import still
    from oralume.firmware import station
    from oralume.firmware.settings import Settings
    from oralume.firmware.store import check

    rig = still(Mouth(1, Condition.HEALTHY).view("palate", (200, 150)), VirtualClock())
    # The host saves the guest here, so each cut is followed by a start that has not seen the card.
    print("READY")
    order = json.loads(input())
    with Path("/dev/urandom").open("wb", buffering=0) as pool:
        pool.write(order["entropy"].encode())
        fcntl.ioctl(pool, RESEED)
    subprocess.run(["mount", "/dev/vdb", "/mnt"], check=True)
    if order["careless"]:
        os.fsync = lambda descriptor: None
    with station.running(Path("/mnt/data"), rig.hardware, Settings()) as running:
        box = running.open()
        print("HOLDS", json.dumps(vars(check.check(box.store))))
        # Two sites, so that more of the cuts fall at the end of a visit.
        box.protocols["oral"] = replace(box.protocol, sites=("palate", "lips"), opposites=())
        while True:
            print("SAVED", screen(box, rig.clock, np.random.default_rng()).visit_id)


if __name__ == "__main__":
    sys.path.append("/opt/site")
    os.environ["PATH"] = "/usr/bin:/usr/sbin"
    try:
        main()
    except Exception as error:
        # A folder that no longer opens is a loss too.
        print("HOLDS", json.dumps({"visits": [], "problems": [repr(error)]}))
        raise
