"""The hub's visits, for health systems."""

from collections.abc import Iterator
from typing import Any

import requests

from oralume.exchange.exports import fhir
from oralume.exchange.exports.dhis2 import Totals
from oralume.exchange.exports.entry import Entry
from oralume.exchange.exports.formats import Source
from oralume.hub import audit, cases, dashboard
from oralume.hub.cases import Held
from oralume.hub.core import Hub
from oralume.hub.errors import Unavailable
from oralume.hub.store import tables
from oralume.hub.store.database import change, every, find
from oralume.screening.person import Use
from oralume.screening.totals import INDICATORS

_USES = (Use.SCREENING, Use.REMOTE_REVIEW)
_OUR_FAULT = (400, 409, 412, 422)
"""Statuses that are about one bundle, and say nothing of the next."""


def source(hub: Hub) -> Source:
    def monthly() -> Iterator[Totals]:
        with hub.reading() as db:
            rows = dashboard.summed(db, INDICATORS, ["place", "month"])
        return ((row["place"], row["month"], row) for row in rows)

    return Source(lambda: (e for _, e in _entries(hub)), monthly, hub.settings.dhis2, hub.simulated)


def note(hub: Hub, who: str, format: str, names: bool) -> None:
    audit.record(hub, who, "exported with names" if names else "exported", format)


def push(hub: Hub) -> int:
    """Sends each new or changed visit to the FHIR server. Returns how many it refused."""
    target, refused = hub.settings.fhir, 0
    if not target.address:
        return 0
    with requests.Session() as session:
        session.trust_env = target.address.startswith("https:")
        session.headers["Content-Type"] = "application/fhir+json"
        if target.token:
            session.headers["Authorization"] = f"Bearer {target.token}"
        for held, entry in _entries(hub, ~tables.visits.c.pushed):
            bundle = fhir.of_visit(entry if target.names else entry.nameless())
            if _accepted(session, target.address, bundle):
                _mark(hub, held)
            else:
                refused += 1
    return refused


def _entries(hub: Hub, *conditions: Any) -> Iterator[tuple[Held, Entry]]:
    places: dict[str, str] = {}
    for held in cases.consenting(hub, _USES, *conditions):
        if (box_id := held.row.box_id) not in places:
            with hub.reading() as db:
                places = {box.id: box.name for box in every(db, tables.boxes)}
        yield held, Entry(held.case, held.result, box_id, places[box_id], held.row.group_id)


def _accepted(session: requests.Session, address: str, bundle: dict[str, Any]) -> bool:
    try:
        response = session.post(address, json=bundle, timeout=60, allow_redirects=False)
        if response.status_code in _OUR_FAULT:
            return False
        if response.ok and response.json()["type"] == "transaction-response":
            return True
    except (requests.RequestException, KeyError, TypeError) as error:
        raise Unavailable("the FHIR server cannot be reached, or is not one") from error
    raise Unavailable(f"the FHIR server answers with status {response.status_code}")


def _mark(hub: Hub, sent: Held) -> None:
    """Unless it changed while it was on its way."""
    with hub.changing(sent.row.box_id) as (db, _):
        if (
            find(db, tables.visits, id=sent.case.id)
            and cases.get(db, sent.case.id).case == sent.case
        ):
            change(db, tables.visits, {"id": sent.case.id}, pushed=True)
