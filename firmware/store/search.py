"""Finds people by how their name sounds, by phone, or by number. It is only an index."""

import re
from collections.abc import Iterable, Sequence

from oralume.firmware.store.cases import Cases
from oralume.firmware.store.ledger import Ledger
from oralume.screening import names, slip
from oralume.screening.person import YEARS_APART, Details, Person

MOST_WORDS = 6
_CANDIDATES = 40
_COMMON = 2000

Term = Sequence[tuple[str, str]]
"""Ranges of keys, from and below. A person matches if any of their keys is in any range."""


class Search:
    def __init__(self, ledger: Ledger, box_id: str) -> None:
        self._ledger = ledger
        self._cases = Cases(ledger)
        self._box_id = box_id

    def index(self, number: int, details: Details | None) -> None:
        self._ledger.rows("DELETE FROM search WHERE number = ?", number)
        if keys := _keys(details) if details else set():
            rows = ", ".join(["(?, ?)"] * len(keys))
            values = [value for key in keys for value in (key, number)]
            self._ledger.rows(f"INSERT INTO search VALUES {rows}", *values)

    def find(self, typed: str, most: int) -> list[Person]:
        """Best first. What has been typed so far may stop in the middle of a word."""
        if (code := slip.scanned(typed)) is not None:
            number = slip.number_in(self._box_id, code)
            return self._people([number] if number else [])
        text = names.digits(typed)
        if re.fullmatch(r"[\d\s#+().-]+", text):
            return self._by_digits(re.sub(r"\D", "", text))[:most]
        words = names.words(text)[:MOST_WORDS]
        found: dict[int, Person] = {}
        for terms in (
            [[_starting(f"w:{word}")] for word in words],
            [[_starting(f"s:{names.skeleton(word)}")] for word in words],
            [
                [_exactly(f"{kind}:{key}") for key in names.near(word) for kind in "sn"]
                for word in words
            ],
        ):
            if words and len(found) < most:
                people = self._people(n for n in self._matching(terms) if n not in found)
                people.sort(key=lambda person: -names.likeness(words, _words(person.details)))
                found |= {person.number: person for person in people}
        return list(found.values())[:most]

    def likely_same(self, details: Details) -> list[Person]:
        """People whom a new registration may repeat. Namesakes of another age are left out."""
        if not (words := names.words(details.name)):
            return []
        first, year = [_exactly(f"s:{names.skeleton(words[0])}")], details.born.year
        aged = [
            (f"a:{details.sex}{year - YEARS_APART}", f"a:{details.sex}{year + YEARS_APART + 1}")
        ]
        rest = [[_exactly(f"s:{names.skeleton(word)}")] for word in words[1:MOST_WORDS]]
        numbers = self._matching([first, *rest, aged]) + self._matching([first, aged])
        if details.phone:
            numbers[:0] = self._matching([[_exactly(f"p:{details.phone[-10:]}")], first])
        return [p for p in self._people(dict.fromkeys(numbers)) if details.may_be(p.details)]

    def _by_digits(self, digits: str) -> list[Person]:
        if not digits:
            return []
        if on_slip := slip.number_in(self._box_id, digits):
            numbers = [on_slip]
        else:
            numbers = [int(digits)] if len(digits) < slip.LEAST_DIGITS else []
        if len(digits) >= 3:
            phone = digits[-10:]
            numbers += self._matching([[_starting(f"p:{phone}"), _starting(f"e:{phone[::-1]}")]])
        return self._people(dict.fromkeys(numbers))

    def _matching(self, terms: Sequence[Term]) -> list[int]:
        """Walks the rarest term's keys, since each step reads from another place on the card."""
        first, *rest = sorted(terms, key=self._spread) if terms[1:] else terms
        others = "".join(
            " AND EXISTS (SELECT 1 FROM search o INDEXED BY search_by_person"
            f" WHERE o.number = s.number AND ({' OR '.join(['key >= ? AND key < ?'] * len(term))}))"
            for term in rest
        )
        bounds = [bound for term in rest for span in term for bound in span]
        sql = f"SELECT DISTINCT number FROM search s WHERE key >= ? AND key < ? {others} LIMIT ?"
        each = max(_CANDIDATES // len(first), 4)
        rows = [row for span in first for row in self._ledger.rows(sql, *span, *bounds, each)]
        return list(dict.fromkeys(number for (number,) in rows))

    def _spread(self, term: Term) -> int:
        sql = "SELECT count(*) FROM (SELECT 1 FROM search WHERE key >= ? AND key < ? LIMIT ?)"
        return sum(self._ledger.rows(sql, *span, _COMMON)[0][0] for span in term)

    def _people(self, numbers: Iterable[int]) -> list[Person]:
        return [person for number in numbers if (person := self._cases.numbered(number))]


def _words(details: Details) -> list[str]:
    return names.words(f"{details.name} {details.place}")


def _keys(details: Details) -> set[str]:
    keys = {f"a:{details.sex}{details.born.year}"}
    for word in _words(details):
        keys |= {f"w:{word}", f"s:{names.skeleton(word)}"}
        keys |= {f"n:{key}" for key in names.near(word) - {names.skeleton(word)}}
    if phone := details.phone.lstrip("+")[-10:]:
        keys |= {f"p:{phone}", f"e:{phone[::-1]}"}
    return keys


def _starting(prefix: str) -> tuple[str, str]:
    return prefix, prefix + "~"


def _exactly(key: str) -> tuple[str, str]:
    return key, key + " "
