"""Commands that measure speed."""

from pathlib import Path

import click

from oralume.cli.commands.options import FILE, json_option


@click.command()
@click.option(
    "--baseline",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The paper's network, from `oralume baseline`.",
)
@json_option
def bench(baseline: Path | None, as_json: bool) -> None:
    """Time the analysis, a press, the preview and the start."""
    from oralume.cli.bench.report import bench

    bench(baseline, as_json)


@click.command()
@click.option("--out", type=FILE, required=True, help="The .tflite file to write.")
def baseline(out: Path) -> None:
    """Write the paper's network, untrained, for `oralume bench`."""
    from oralume.cli.extras import require

    require("train")
    from oralume.lab.baseline import network

    out.write_bytes(network())
    click.echo(f"Wrote {out}")


COMMANDS = (bench, baseline)
