"""Commands for images and models."""

import math
import sys
from pathlib import Path
from typing import Any

import click

from oralume.cli.commands.options import FILE, FOLDER, json_option


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option("--fluorescence", type=FILE, help="The 405 nm image of the one photo given.")
@click.option("--model", default="default", metavar="NAME|FILE", help="The bundle that scores.")
@click.option("--overlay", type=FOLDER, metavar="DIR", help="Write marked-up images here.")
@json_option
def analyze(
    paths: tuple[Path, ...],
    fluorescence: Path | None,
    model: str,
    overlay: Path | None,
    as_json: bool,
) -> None:
    """Score photos, videos, or the photos in folders."""
    if fluorescence and (len(paths) != 1 or paths[0].is_dir()):
        raise click.UsageError("--fluorescence needs exactly one PATH, the white-light photo")
    from oralume.cli.analyze import analyze

    sys.exit(analyze(paths, fluorescence, model, overlay, as_json))


images_option = click.option(
    "--data",
    type=click.Path(exists=True, path_type=Path),
    metavar="DIR",
    required=True,
    help="A folder of labelled images, or its manifest.",
)
set_option = click.option(
    "--set", "changes", multiple=True, metavar="KEY=VALUE", help="Change the recipe."
)
threads_option = click.option("--threads", type=click.IntRange(1), default=1, show_default=True)
device_option = click.option(
    "--device", type=click.Choice(["auto", "cpu", "cuda"]), default="auto", show_default=True
)


@click.command()
@click.argument("recipe")
@images_option
@set_option
@json_option
def audit(recipe: str, data: Path, changes: tuple[str, ...], as_json: bool) -> None:
    """Look for what would flatter a model trained on these images."""
    from oralume.cli.train import audit

    audit(recipe, changes, data, as_json)


@click.command()
@click.argument("recipe")
@images_option
@click.option("--out", type=FILE, required=True, help="The bundle to write.")
@set_option
@threads_option
@device_option
def train(**job: Any) -> None:
    """Train, measure and quantise a model bundle. Run it again to resume."""
    from oralume.cli.train import Job, train

    train(Job(**job))


@click.command()
@click.argument("recipe")
@images_option
@click.option("--out", type=FOLDER, metavar="DIR", required=True, help="For figures and plots.")
@click.option("--only", multiple=True, metavar="NAME", help="One of the recipe's sweeps.")
@set_option
@threads_option
@device_option
def sweep(only: tuple[str, ...], **job: Any) -> None:
    """Plot accuracy against time and size, for variants of a recipe."""
    from oralume.cli.train import Job, sweep

    sweep(Job(**job), only)


def _figure(_context: click.Context, _option: click.Parameter, given: str | None) -> float | None:
    from oralume.lab.tables import number

    if given is not None and not math.isfinite(number(given)):
        raise click.BadParameter(f"{given!r} is not a number")
    return None if given is None else number(given)


@click.command()
@click.argument("table", type=click.Path(exists=True, path_type=Path))
@click.option("--model", metavar="NAME|FILE", help="Score the images in TABLE with this bundle.")
@click.option("--include-seen", is_flag=True, help="Keep the images that it was trained on.")
@click.option("--threshold", metavar="T", callback=_figure, help="Where positive starts: 0.5.")
@click.option("--positive", multiple=True, metavar="LABEL", help="A positive class.")
@click.option("--prevalence", metavar="P", callback=_figure, help="For predictive values: 4%.")
@click.option("--report", type=FILE, help="Write an HTML report with plots.")
@click.option("--predictions", type=FILE, help="Write the bundle's scores as a table.")
@click.option("--patients", type=FILE, help="Write each patient's score as a table.")
@json_option
def evaluate(**request: Any) -> None:
    """Measure predictions, or a bundle on labelled images."""
    from oralume.cli.evaluate import Request, evaluate

    evaluate(Request(**request))


COMMANDS = (analyze, audit, train, sweep, evaluate)
