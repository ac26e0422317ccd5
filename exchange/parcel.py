"""One finished visit as it travels, and which of its images follow it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config
from pydantic_core import to_json

from oralume.exchange.messages import ImageName, is_storable
from oralume.screening import slip
from oralume.screening.case import Case
from oralume.screening.errors import OralumeError, first_fault
from oralume.screening.outcome import Outcome
from oralume.screening.person import Consent, Correction, Use
from oralume.screening.records import Visit
from oralume.screening.review import Review
from oralume.screening.stamp import Stamp

MOST_BYTES = 512 * 1024
COPIES = {"white-copy": "white", "fluorescence-copy": "fluorescence"}
"""The small review copies, and the originals that they are made from."""
COPY_OF = {source: kind for kind, source in COPIES.items()}
MAPS = ("heat", "loss")
FRAMES = ("white", "fluorescence", "dark")

_MOST_LETTERS = 200

REVIEW = TypeAdapter(Review)


class BadParcel(OralumeError):
    """This one visit cannot be taken."""


@with_config(ConfigDict(allow_inf_nan=False))
@dataclass(frozen=True)
class Parcel:
    case: Case
    corrected: Correction | None
    """What made the person's details as they are now."""
    worker: str = ""

    def as_consented(self) -> "Parcel | None":
        """All that may leave the box."""
        consent = self.case.consent
        if not consent.shares:
            return None
        case = replace(self.case, reviews=())
        if Use.REMOTE_REVIEW in consent.uses:
            return replace(self, case=case)
        return Parcel(replace(case, person=case.person.nameless()), None, self.worker)

    def to_wire(self) -> dict[str, Any]:
        wire: dict[str, Any] = _PARCEL.dump_python(self, mode="json")
        return wire


_PARCEL = TypeAdapter(Parcel)


def read(wire: dict[str, Any]) -> Parcel:
    if len(text := to_json(wire)) > MOST_BYTES:
        raise BadParcel(f"the record is larger than {MOST_BYTES // 1024} kB")
    try:
        parcel = _PARCEL.validate_json(text)
    except ValidationError as error:
        raise BadParcel(f"the record is malformed: {first_fault(error.errors())}") from error
    if fault := next(_faults(parcel), None):
        raise BadParcel(fault)
    return parcel


def copies(case: Case) -> list[ImageName]:
    """All that a specialist needs: each site's standing pair, small, and its maps."""
    kinds = COPIES | {kind: kind for kind in MAPS}
    return [
        ImageName(visit_id=case.id, capture_id=capture.stamp.id, kind=kind)
        for capture in case.standing.values()
        for kind, source in kinds.items()
        if capture.image(source)
    ]


def originals(case: Case) -> list[ImageName]:
    return [
        ImageName(visit_id=case.id, capture_id=capture.stamp.id, kind=kind)
        for capture in case.captures
        for kind in FRAMES
        if capture.image(kind)
    ]


def wanted(case: Case, under_review: bool = False) -> list[ImageName]:
    """A routine visit's originals stay on the box, unless it is audited or for research."""
    routine = case.result is not None and case.result.outcome is Outcome.ROUTINE
    whole = under_review or not routine or Use.RESEARCH in case.consent.uses
    return copies(case) + (originals(case) if whole else [])


def _faults(parcel: Parcel) -> Iterator[str]:
    case, details = parcel.case, parcel.case.person.details
    if case.result is None:
        yield "the visit is not finished"
    of_person: list[Consent | Visit | Correction] = [
        case.consent,
        case.visit,
        *filter(None, [parcel.corrected]),
    ]
    of_visit = case.records
    if any(each.person_id != case.person.stamp.id for each in of_person):
        yield "a record is of another person"
    if any(each.visit_id != case.id for each in of_visit):
        yield "a record is of another visit"
    stamps = [case.person.stamp, *(each.stamp for each in of_person + of_visit)]
    if not all(map(_is_sound, stamps)) or len({stamp.id for stamp in stamps}) < len(stamps):
        yield "a record's id, counter or date is malformed"
    if not 0 < case.person.number <= slip.MOST_NUMBER:
        yield "the person's number is out of range"
    texts = (details.name, details.phone, details.place, parcel.worker)
    if any(len(text) > _MOST_LETTERS or "\0" in text for text in texts):
        yield "a name is too long, or holds a null character"
    for capture in case.captures:
        score = capture.assessment.score
        if not case.allows(capture.site) or not (score is None or 0 <= score <= 1):
            yield "a capture's site or score is out of range"
        if any(image.kind not in FRAMES + MAPS for image in capture.images):
            yield "a capture has an unknown kind of image"


def _is_sound(stamp: Stamp) -> bool:
    dated = stamp.at.tzinfo is not None and 1900 < stamp.at.year < 9000
    return dated and is_storable(stamp)
