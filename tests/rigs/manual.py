"""Runs the manual's own commands, so that it cannot drift from what works."""

import re
import subprocess
import textwrap
from pathlib import Path


def followed(page, section, block=0, typed="", **words):
    """What one of a section's blocks of commands prints, with its capitals filled in."""
    text = Path("docs", page).read_text().partition(f"\n## {section}\n")[2]
    script = textwrap.dedent(re.findall(r"(?:^    .*\n)+", text, re.M)[block])
    for word, meaning in words.items():
        script = script.replace(word, meaning)
    done = subprocess.run(["bash", "-ec", script], input=typed, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
