"""Commands for a box and its data folder."""

import os
import sys
from pathlib import Path

import click

from oralume.cli.commands.options import (
    FILE,
    box_data_option,
    data_option,
    fault_option,
    json_option,
    names_option,
    out_option,
    passphrase_option,
    scene_option,
    seed_option,
    sim_option,
)

_STICK = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@sim_option
@box_data_option
@click.option("--port", type=click.IntRange(0, 65535), default=8405, show_default=True)
@scene_option
@seed_option
@fault_option
@click.option("--no-demo", is_flag=True, help="With --sim, set up and sign in as on a real box.")
@click.option(
    "--stay-up", is_flag=True, help="If it cannot start, say why on the screen and retry."
)
@passphrase_option
def run(
    sim: bool,
    data: Path | None,
    port: int,
    scene: str | None,
    seed: int,
    faults: tuple[str, ...],
    no_demo: bool,
    stay_up: bool,
    passphrase: str | None,
) -> None:
    """Run the box, and serve its screen on this machine."""
    if not sim and (scene or seed or faults or no_demo):
        raise click.UsageError("--scene, --seed, --fault and --no-demo need --sim")
    from oralume.cli.run import Start, run
    from oralume.cli.simulator import Options

    simulation = Options(scene, seed, faults) if sim else None
    start = Start(simulation, sim and not no_demo, data or _default_folder(sim), passphrase)
    run(start, port, stay_up)


@click.command()
@sim_option
@box_data_option
@fault_option
@click.option("--new-probe", is_flag=True, help="Measure LED ageing from today.")
@json_option
@passphrase_option
def doctor(
    sim: bool,
    data: Path | None,
    faults: tuple[str, ...],
    new_probe: bool,
    as_json: bool,
    passphrase: str | None,
) -> None:
    """Test the hardware, with the probe in its test cap."""
    if faults and not sim:
        raise click.UsageError("--fault needs --sim")
    from oralume.cli.doctor import doctor
    from oralume.cli.simulator import Options

    folder = data or (None if sim else _default_folder(sim))
    sys.exit(
        doctor(Options(faults=faults) if sim else None, folder, new_probe, as_json, passphrase)
    )


@click.command()
@box_data_option
def lights_off(data: Path | None) -> None:
    """Drive both lights' pins low, while the box is not running."""
    from oralume.cli.lights_off import lights_off

    lights_off(data or _default_folder(sim=False))


@click.command()
@click.option("--people", type=click.IntRange(1), required=True, help="How many to screen.")
@data_option
@scene_option
@seed_option
@passphrase_option
def simulate(people: int, data: Path, scene: str | None, seed: int, passphrase: str | None) -> None:
    """Screen simulated people. Prints each visit's id once it is saved."""
    from oralume.cli.simulate import simulate
    from oralume.cli.simulator import Options

    simulate(people, data, Options(scene, seed), passphrase)


@click.command()
@data_option
@json_option
@passphrase_option
def check(data: Path, as_json: bool, passphrase: str | None) -> None:
    """Verify every record and image in a data folder."""
    from oralume.cli.check import check

    sys.exit(check(data, as_json, passphrase))


@click.command()
@click.argument("url")
@click.argument("code")
@data_option
@passphrase_option
def enrol(url: str, code: str, data: Path, passphrase: str | None) -> None:
    """Join the hub at URL with a one-time code. With no network, give `stick` as the URL."""
    from oralume.cli.office import enrol

    enrol(url, code, data, passphrase)


@click.command()
@data_option
@click.option("--stick", type=_STICK, metavar="DIR", help="Use this USB stick, not the network.")
@passphrase_option
def sync(data: Path, stick: Path | None, passphrase: str | None) -> None:
    """Send the outbox to the hub, and take in its answers. Exits 0 once the outbox is empty."""
    from oralume.cli.office import sync

    sync(data, stick, passphrase)


@click.command()
@click.argument("stick", type=_STICK)
@click.argument("url")
@click.option("--authority", type=FILE, help="The programme's own certificate authority.")
def carry(stick: Path, url: str, authority: Path | None) -> None:
    """Hand the messages on STICK to the hub at URL. Its answers go onto the stick."""
    from oralume.cli.carry import carry

    carry(stick, url, authority)


@click.command()
@data_option
@click.option(
    "--format", type=click.Choice(["csv", "fhir", "dhis2"], case_sensitive=False), required=True
)
@out_option
@names_option
@passphrase_option
def export(data: Path, format: str, out: Path, names: bool, passphrase: str | None) -> None:
    """Write the box's visits for a health system."""
    from oralume.cli.office import export

    export(data, format, out, names, passphrase)


def _default_folder(sim: bool) -> Path:
    if not sim and (installed := os.environ.get("ORALUME_DATA")):
        return Path(installed)
    home = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share"
    return Path(home, "oralume", "simulated" if sim else "box")


COMMANDS = (run, doctor, lights_off, simulate, check, enrol, sync, carry, export)
