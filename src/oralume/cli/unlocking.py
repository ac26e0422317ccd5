"""Opens a box's data folder for a command."""

import sys
from contextlib import closing
from pathlib import Path

import click

from oralume.firmware.store import folder


def unlocked(data: Path, passphrase: str | None) -> closing[folder.Store]:
    """A person at a terminal is asked: a passphrase in a file would lie on the card unencrypted."""
    key_file = folder.key_file(data)
    if key_file and not key_file.simulated and passphrase is None and sys.stdin.isatty():
        passphrase = click.prompt("Passphrase or recovery code", hide_input=True, err=True)
    return folder.existing(data, passphrase)
