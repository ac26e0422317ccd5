"""How long search and each page take on a full box: `python -m benchmarks.pages [PEOPLE]`.

Everyone has a finished visit of eight captures, and most are on the call list. Times are through
the real server and a loopback socket, from request to last byte.
"""

import os
import statistics
import sys
import tempfile
import urllib.request
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import quote

import numpy as np

from oralume.cli.bench.figure import timed_ms
from oralume.cli.serving import warm
from oralume.screening import slip
from oralume.screening.person import Details, Sex, Use
from tests.support import making
from tests.support.served import Served

GIVEN = "Lakshmi Sita Geeta Ramesh Suresh Mahesh Uma Fatima सीता राम सुनीता ಲಕ್ಷ್ಮಿ ಮಂಜು ಶಂಕರ".split()  # noqa: SIM905
SYLLABLES = "ra ma ka la shi ven gow da pa ti han su de vi na ja".split()  # noqa: SIM905
PER_DAY = 80


def fill(box, people):
    """One visit is real. The rest copy its captures' records, and have no image files."""
    random, ledger = np.random.default_rng(0), box.store.ledger
    real = box.cases.get(making.complete(box, making.begin(box)).visit_id)
    for _ in range(people // PER_DAY):
        box.calendar.set(box.calendar.now() + timedelta(days=1))
        with ledger.transaction():
            for _ in range(PER_DAY):
                family, place = ("".join(random.choice(SYLLABLES, 3)).title() for _ in range(2))
                born, phone = (
                    date(random.integers(1950, 1996), 7, 1),
                    f"555{random.integers(10**7):07}",
                )
                details = Details(
                    f"{random.choice(GIVEN)} {family}", born, True, Sex.FEMALE, phone, place
                )
                person = box.people.register(details, tuple(Use))
                visit = box.visits.begin(person.stamp.id, making.INTAKE, box.protocol)
                for each in real.captures:
                    ledger.add(replace(each, stamp=box.clerk.stamp(), visit_id=visit.stamp.id))
                box.visits.finish(visit.stamp.id, concern=random.random() < 0.1)
    return real


def paths(box, real):
    visit, person, open_visit = (
        f"/visits/{real.id}",
        f"/people/{real.person.stamp.id}",
        making.begin(box),
    )
    last = box.store.ledger.count("tasks") // 5 - 1
    typed = [
        "l",
        "laxmi",
        "सीता",
        "sita ra",
        "lakshmi gowdapa",
        "lakshni zzz",
        "s z",
        "555",
        "0123",
    ]
    typed.append(slip.short_id(box.store.box_id, 4321))
    return [
        *(f"/find/matches?typed={quote(text)}" for text in typed),
        *("/", "/menu", "/status", "/find", "/people/new", "/visits", "/calls", "/calls?due=1"),
        *(f"/visits?page={last}", f"/calls?page={last}", f"/calls?due=1&page={last // 2}"),
        *("/day", "/audit", "/workers", "/facility", "/backup", "/date", "/self-test"),
        *(person, f"{person}/details", f"{person}/consent", f"{person}/visit"),
        *(visit, f"{visit}/sites/palate", f"{visit}/slip", f"/calls/{real.id}"),
        *(f"/visits/{open_visit}/{page}" for page in ("capture/palate", "skip/palate", "finish")),
        f"/captures/{real.captures[0].stamp.id}/white.jpg?marked=1",
    ]


def main(people=50_000):
    with tempfile.TemporaryDirectory() as folder, closing(Served(Path(folder))) as served:
        os.environ["RUNTIME_DIRECTORY"] = folder
        box = served.start(as_demo=True)
        making.score_always(box, 0.5)
        real = fill(box, people)
        box = served.start(as_demo=True)
        box.calendar.set(box.cases.recent()[0].visit.stamp.at)
        warm(served.app)
        browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())
        actions = {
            path: lambda path=path: browser.open(served.address + path).read()
            for path in paths(box, real)
        }
        repeat = replace(making.DETAILS, name="Lakshmi Gowdapa")
        actions["the check for repeats"] = lambda: box.people.search.likely_same(repeat)
        print("first ms  median ms")
        for name, action in actions.items():
            first, *rest = (timed_ms(action) for _ in range(12))
            print(f"{first:8.1f}  {statistics.median(rest):9.1f}  {name[:70]}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
