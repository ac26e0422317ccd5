"""The short id on a referral slip. It says nothing about the person."""

import re
import zlib

from oralume.screening.names import digits

PREFIX = "ORALUME "
LEAST_DIGITS = 8
MOST_NUMBER = 10**8 - 1
# Damm's quasigroup: its check digit catches any one wrong digit and any swap of neighbours.
_DAMM = (
    "0317598642", "7092154863", "4206871359", "1750983426", "6123045978",
    "3674209581", "5869720134", "8945362017", "9438617205", "2581436790",
)  # fmt: skip


def short_id(box_id: str, number: int) -> str:
    """Three digits for the box, the person's number, and a check digit."""
    box, person = _box_digits(box_id), f"{number:04}"
    return f"{box}-{person}-{_check(box + person)}"


def scanned(text: str) -> str | None:
    """The id that the text ends with. A scan may follow other text, or have lost its first keys."""
    _, prefix, rest = digits(text).upper().rpartition(PREFIX.strip())
    if printed := re.search(r"\d{3}-\d{4,8}-\d\s*$", rest):
        return printed[0]
    return rest if prefix else None


def number_in(box_id: str, text: str) -> int | None:
    """The person's number, if the text is a rightly copied id from this box."""
    copied = re.sub(r"\D", "", digits(text))
    ours = LEAST_DIGITS <= len(copied) <= 12 and copied.startswith(_box_digits(box_id))
    return int(copied[3:-1]) if ours and _check(copied) == 0 else None


def _box_digits(box_id: str) -> str:
    return str(100 + zlib.crc32(box_id.encode()) % 900)


def _check(text: str) -> int:
    state = 0
    for digit in text:
        state = int(_DAMM[state][int(digit)])
    return state
