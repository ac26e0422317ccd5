"""`oralume hub`."""

import signal
import sys
from contextlib import closing
from pathlib import Path

import click
from waitress.server import create_server

from oralume.cli.progress import watched
from oralume.cli.report import report
from oralume.cli.serving import listening, warm
from oralume.hub import accounts, boxes, dataset
from oralume.hub import check as checking
from oralume.hub import export as exporting
from oralume.hub.audit import COMMAND_LINE
from oralume.hub.chores import Chores
from oralume.hub.core import Hub
from oralume.hub.errors import Unavailable
from oralume.hub.web import app

_USUAL_ADDRESS = "http://127.0.0.1:8406"


def run(data: Path, simulated: bool, host: str, port: int) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with listening(host, port) as listener, closing(Hub(data, simulated)) as hub:
        chores, web = Chores(hub), hub.settings.web
        warm(site := app.create(hub, chores))
        server = create_server(
            site,
            sockets=[listener],
            threads=12,
            connection_limit=500,
            asyncore_use_poll=True,
            max_request_body_size=app.MOST_BODY_BYTES,
            trusted_proxy=web.proxy,
            trusted_proxy_headers={"x-forwarded-for", "x-forwarded-proto"},
        )
        local = f"http://127.0.0.1:{listener.getsockname()[1]}"
        kind = " (simulated)" if simulated else ""
        click.echo(f"The Oralume hub{kind} is at {local} with its data in {data}")
        if token := accounts.set_up_link(hub):
            click.echo(f"Set it up, once, at {web.address or local}/welcome/{token}")
        with chores.running():
            server.run()


def code(data: Path, name: str) -> None:
    with closing(Hub(data)) as hub:
        click.echo(boxes.new_code(hub, COMMAND_LINE, name))


def account(data: Path, name: str, roles: tuple[str, ...]) -> None:
    with closing(Hub(data)) as hub:
        if roles:
            token = accounts.invite(hub, COMMAND_LINE, name, set(map(accounts.Role, roles)))
        else:
            token = accounts.reset(hub, COMMAND_LINE, name)
        click.echo(f"{hub.settings.web.address or _USUAL_ADDRESS}/welcome/{token}")


def check(data: Path, as_json: bool) -> int:
    try:
        with closing(Hub(data)) as hub:
            found, simulated = checking.check(hub, watched("Checking")), hub.simulated
    except Unavailable as error:
        found, simulated = checking.Report(problems=[str(error)]), None
    whole = f"{len(found.visits)} visits, {len(found.awaiting_images)} with images still to come"
    return report(data, vars(found), simulated, whole, as_json)


def export(data: Path, format: str, out: Path, names: bool, protocol: str | None) -> None:
    with closing(Hub(data)) as hub:
        exporting.note(hub, COMMAND_LINE, format, names)
        if format == "dataset":
            click.echo(f"Wrote {dataset.write(hub, out, protocol)} labelled images to {out}")
        else:
            click.echo(f"Wrote {exporting.source(hub).write(format, names, out)}")
