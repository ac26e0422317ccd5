"""Commands for a hub."""

import importlib.util
import sys
from pathlib import Path

import click

from oralume.cli.commands.options import FOLDER, json_option, names_option, out_option, seed_option
from oralume.screening.errors import OralumeError

data_option = click.option(
    "--data", type=FOLDER, metavar="DIR", required=True, help="The hub's data folder."
)


def require_libraries() -> None:
    if not all(map(importlib.util.find_spec, ("alembic", "fsspec", "sklearn"))):
        raise OralumeError('a hub needs its libraries: pip install ".[hub]" in a clone')


@click.group()
def hub() -> None:
    """The server on which specialists review cases."""
    require_libraries()


@hub.command()
@click.option("--sim", is_flag=True, help="Make a hub for simulated boxes.")
@data_option
@click.option("--port", type=click.IntRange(0, 65535), default=8406, show_default=True)
@click.option(
    "--host", default="127.0.0.1", help="The address to listen on, for a proxy elsewhere."
)
def run(sim: bool, data: Path, port: int, host: str) -> None:
    """Run the hub. Its first start prints a one-time set-up link."""
    from oralume.cli.hub import run

    run(data, sim, host, port)


@hub.command()
@data_option
@click.argument("name")
def code(data: Path, name: str) -> None:
    """Print a one-time code with which a box enrols as NAME."""
    from oralume.cli.hub import code

    code(data, name)


@hub.command()
@data_option
@click.argument("name")
@click.option(
    "--role",
    "roles",
    multiple=True,
    type=click.Choice(["specialist", "manager", "admin"], case_sensitive=False),
    help="Make a new account with this role.",
)
def account(data: Path, name: str, roles: tuple[str, ...]) -> None:
    """Print a one-time link with which NAME chooses a password."""
    from oralume.cli.hub import account

    account(data, name, roles)


@hub.command()
@data_option
@json_option
def check(data: Path, as_json: bool) -> None:
    """Verify every record and image on the hub."""
    from oralume.cli.hub import check

    sys.exit(check(data, as_json))


@hub.command()
@data_option
@click.option(
    "--format",
    type=click.Choice(["csv", "fhir", "dhis2", "dataset"], case_sensitive=False),
    required=True,
)
@out_option
@names_option
@click.option("--protocol", metavar="NAME", help="For a dataset of other views than the mouth's.")
def export(data: Path, format: str, out: Path, names: bool, protocol: str | None) -> None:
    """Write the visits for a health system, or pairs for training."""
    if names and format not in ("csv", "fhir"):
        raise click.UsageError(f"a {format} export never has names")
    if protocol and format != "dataset":
        raise click.UsageError("--protocol is for --format dataset")
    from oralume.cli.hub import export

    export(data, format, out, names, protocol)


@click.command()
@click.option("--data", type=FOLDER, metavar="DIR", required=True, help="A folder for all three.")
@click.option(
    "--port",
    type=click.IntRange(1, 65533),
    default=8406,
    show_default=True,
    help="The hub's. The boxes take the next two.",
)
@click.option("--people", type=click.IntRange(1), default=48, help="How many to start with.")
def demo(data: Path, port: int, people: int) -> None:
    """Run a hub and two simulated boxes. They have been screening for three months."""
    require_libraries()
    from oralume.cli.demo import demo

    demo(data, port, people)


@click.command()
@click.option("--data", type=FOLDER, metavar="DIR", required=True, help="A new folder.")
@click.option(
    "--people", type=click.IntRange(70), default=120, help="To learn from, and again to judge on."
)
@seed_option
def rehearse(data: Path, people: int, seed: int) -> None:
    """Train, gate and roll out a fused model on simulated boxes."""
    require_libraries()
    from oralume.cli.extras import require

    require("train")
    from oralume.cli.rehearse import rehearse

    rehearse(data, people, seed)


COMMANDS = (hub, demo, rehearse)
