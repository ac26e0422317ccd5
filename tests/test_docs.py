"""The manual agrees with the code."""

import re
from pathlib import Path

import click
import pytest

from oralume.cli.main import oralume
from oralume.drivers.sim.faults import Fault
from oralume.exchange.exports import table
from oralume.firmware.settings import Settings
from oralume.hub.settings import Settings as HubSettings
from oralume.models import bundle

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text()


def commands(group, path="oralume"):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")
        else:
            yield pytest.param(f"{path} {name}", command, id=f"{path} {name}")


@pytest.mark.parametrize(("name", "command"), list(commands(oralume)))
def test_every_command_is_documented_with_exactly_its_options(name, command):
    manual = "".join(path.read_text() for path in ROOT.glob("docs/*commands.md"))
    usage = manual.split(f"## {name}\n\n")[1].split("\n\n")[0]
    options = [p.opts[0] for p in command.params if isinstance(p, click.Option)]
    assert set(re.findall(r"--[\w-]+", usage)) == set(options)
    assert not command.get_short_help_str(62).endswith("...")


@pytest.mark.parametrize(("name", "settings"), [("settings.md", Settings), ("hub.md", HubSettings)])
def test_every_setting_is_documented_with_its_default(name, settings):
    documented = dict(re.findall(r"^\| `(\w+\.\w+)` \| (\S+) \|", page(name), re.M))
    sections = settings().model_dump().items()
    actual = {f"{name}.{key}": value for name, keys in sections for key, value in keys.items()}
    assert {key: text.strip('"') for key, text in documented.items()} == {
        key: "none" if value is None else str(value) for key, value in actual.items()
    }


def test_every_fault_is_documented():
    assert all(f"`{fault}`" in page("simulator.md") for fault in Fault)


def test_the_safety_page_points_at_code_and_tests_that_exist():
    tests = "".join(path.read_text() for path in ROOT.glob("tests/**/*.py"))
    assert [
        t for t in re.findall(r"`(test_\w+)`", page("safety.md")) if f"def {t}(" not in tests
    ] == []
    assert all((ROOT / path).exists() for path in re.findall(r"`([\w/]+\.py)`", page("safety.md")))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", path.read_text()):
        assert (path.parent / target).exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", (path.parent / target).read_text(), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_model_card_gives_the_shipped_bundles_own_figures():
    shipped, card = bundle.read("default"), page("model-card.md")
    assert shipped.identity in card
    for name, figure in shipped.manifest.figures["out_of_fold"].items():
        if name.endswith("auroc"):
            assert "{value:.3f} ({low:.2f} to {high:.2f})".format(**figure) in card, name
        elif re.search("sensitivity|specificity|agreement|changed|flagged_positives", name):
            assert f"{figure['value']:.1%}" in card, name


def test_the_readme_says_that_this_is_not_a_certified_medical_device():
    assert "not a certified medical device" in " ".join(PAGES[0].read_text().split()[:150])


def test_every_page_is_in_the_readmes_table():
    assert [
        path.name for path in PAGES[1:] if f"docs/{path.name}" not in PAGES[0].read_text()
    ] == []


def test_every_exported_column_is_documented():
    assert all(f"`{name}`" in page("exports.md") for name in table.COLUMNS + table.NAMED_COLUMNS)
