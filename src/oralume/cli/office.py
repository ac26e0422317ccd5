"""`oralume enrol`, `sync` and `export`. Each works whether or not the box is running."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from oralume.cli.progress import progress, watched
from oralume.cli.unlocking import unlocked
from oralume.drivers.clock import SystemClock
from oralume.exchange import link
from oralume.firmware import export as exporting
from oralume.firmware import settings
from oralume.firmware.office import Office
from oralume.firmware.sync import by_stick, enrolling, tie
from oralume.firmware.sync.online import Online
from oralume.screening.errors import OralumeError

BY_STICK = "stick"


@contextmanager
def opened(data: Path, passphrase: str | None) -> Iterator[Office]:
    with unlocked(data, passphrase) as store:
        yield Office(store, SystemClock(), settings.read(data))


def enrol(url: str, code: str, data: Path, passphrase: str | None) -> None:
    address = None if url.lower() == BY_STICK else link.address(url)
    with opened(data, passphrase) as office:
        if address:
            click.echo(f"Enrolled as {enrolling.online(office, address, code).name}")
        else:
            enrolling.await_stick(office, code)
            click.echo("Now run `oralume sync --stick`, and carry the stick to the hub and back")


def sync(data: Path, stick: Path | None, passphrase: str | None) -> None:
    with opened(data, passphrase) as office:
        office.outbox.try_again()
        if stick:
            for warning in by_stick.exchange(office, stick, lambda _: None):
                click.echo(f"oralume: {warning}", err=True)
        else:
            _online(office)
        unsent, troubles = office.outbox.unsent(), office.outbox.troubles()
        for visit_id, why in troubles.items():
            click.echo(f"Set aside: visit {visit_id}: {why}")
        if troubles:
            raise OralumeError(f"{len(troubles)} set aside: {next(iter(troubles.values()))}")
        if enrolling.awaited(office) and stick:
            raise OralumeError("the code is on the stick: carry it to the hub and back")
        if unsent and stick:
            raise OralumeError(f"{unsent} await the hub's answer: carry the stick there and back")
        click.echo("The hub has everything")


def export(data: Path, format: str, out: Path, names: bool, passphrase: str | None) -> None:
    with opened(data, passphrase) as office:
        click.echo(f"Wrote {exporting.write(office, format, names, out, watched('Exporting'))}")


def _online(office: Office) -> None:
    if not (hub := tie.read(office.store.ledger)):
        raise OralumeError("this box has no hub: run `oralume enrol` first")
    if not hub.address:
        raise OralumeError("this box was enrolled by stick: give --stick")
    left = office.outbox.unsent()
    with (
        closing(link.Link(hub.address, office.authority)) as send,
        progress("Sending", left) as advance,
    ):

        def shown() -> bool:
            nonlocal left
            advance(left - (left := min(left, office.outbox.unsent())))
            return True

        Online(office, send, time.sleep).drain(shown)
