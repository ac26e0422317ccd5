"""What a box asks and the hub answers. Any of it may be lost, repeated or late."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from oralume.screening.person import Consent
from oralume.screening.stamp import Stamp

MOST_PARCELS = 50
MOST_NOTICES = 200
MOST_PIECES = 400
MOST_IMAGE_BYTES = 32 * 2**20
MOST_MODEL_BYTES = 64 * 2**20

_ID = r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$"
Id = Annotated[str, Field(pattern=_ID)]
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Text = Annotated[str, Field(max_length=300, pattern=r"^[^\x00]*$")]
Count = Annotated[int, Field(ge=0, lt=2**53)]
Position = tuple[Count, Count, Count]
"""Of one box's exchanges: the era, the number, and the run of the hub that answered.

A box that has had an answer of which the hub knows nothing shows that the hub went back to a
backup. The hub then starts a new era, and the box sends everything again.
"""


def is_storable(stamp: Stamp) -> bool:
    return all(0 <= number < 2**53 for number in stamp.order) and bool(re.fullmatch(_ID, stamp.id))


class Message(BaseModel):
    """Unknown fields are ignored, so a later release can add some within one version."""

    model_config = ConfigDict(frozen=True, ser_json_bytes="hex", val_json_bytes="hex")


class Notice(Message):
    """A person's standing consent, or with none their erasure. It names nobody."""

    person_id: Id
    consent: Consent | None
    version: Text = ""

    @field_validator("consent")
    @classmethod
    def _storable(cls, consent: Consent | None) -> Consent | None:
        if consent and not is_storable(consent.stamp):
            raise ValueError("its id or counter is malformed")
        return consent


class Posted(Message):
    visit_id: Id
    version: Text = ""
    parcel: dict[str, Any]
    """Read apart from the rest, so that one bad record spoils no other."""


class ImageName(Message):
    visit_id: Id
    capture_id: Id
    kind: Annotated[str, Field(pattern=r"^[a-z-]{1,24}$")]


class Piece(Message):
    """With no length, it only asks how much the hub has."""

    image: ImageName
    sha256: Digest
    size: int = Field(gt=0, le=MOST_IMAGE_BYTES)
    offset: Count
    length: Count


class Status(Message):
    software: Text
    unsent: Count
    set_aside: Count
    free_mb: Count
    self_test_day: date | None
    self_test_failed: list[Text] = Field(max_length=50)
    models: list[Text] = Field(max_length=4)
    """Those of the hub's models that score its visits."""
    shadow: Text | None
    model_faults: dict[Text, Text] = Field(max_length=50)


class Request(Message):
    epoch: Count
    position: Position
    notices: list[Notice] = Field([], max_length=MOST_NOTICES)
    parcels: list[Posted] = Field([], max_length=MOST_PARCELS)
    pieces: list[Piece] = Field([], max_length=MOST_PIECES)
    status: Status | None = None
    after: Count = 0
    """The mark up to which the box has heard the news."""
    room: int = Field(0, ge=0, le=MOST_MODEL_BYTES)
    """About how many bytes of news and models the reply may hold."""
    holding: dict[Digest, Count] = Field({}, max_length=20)
    """How much of each model the box has."""

    def contents(self, tail: bytes) -> Iterator[tuple[Piece, bytes]]:
        start = 0
        for piece in self.pieces:
            yield piece, tail[start : start + piece.length]
            start += piece.length


class Receipt(Message):
    id: Id
    version: Text
    lacking: list[ImageName] = []
    """The images that the hub wants, and has not got."""
    refusal: str | None = None


class Progress(Message):
    image: ImageName
    sha256: Digest
    have: Count
    whole: bool = False
    """The hub has stored the image, and its bytes have this hash."""
    refusal: str | None = None


class News(Message):
    """One of four things. A box hears its own records only from before it was restored."""

    review: dict[str, Any] | None = None
    parcel: dict[str, Any] | None = None
    notice: Notice | None = None
    wanted: Id | None = None
    """A visit to send again, since the hub now wants more of its images."""


class Release(Message):
    identity: Text
    sha256: Digest
    size: int = Field(gt=0, le=MOST_MODEL_BYTES)
    signature: bytes


class Orders(Message):
    """Which models a box is to run: the first of each list, or failing that a later one that it
    still has. With none, it runs those of its own settings."""

    white: list[Release] = []
    fused: list[Release] = []
    shadow: list[Release] = []

    @property
    def slots(self) -> tuple[list[Release], list[Release], list[Release]]:
        return self.white, self.fused, self.shadow

    @property
    def wanted(self) -> list[Release]:
        return [slot[0] for slot in self.slots if slot]


class Reply(Message):
    """Its tail is the part of a model that `model_at` places."""

    to: bytes
    """The request's nonce."""
    position: Position
    revoked: bool = False
    noted: list[Receipt] = []
    receipts: list[Receipt] = []
    progress: list[Progress] = []
    news: list[News] = []
    news_span: tuple[Count, Count] = (0, 0)
    """The news is all that there is after the first mark, up to the second."""
    more: bool = False
    orders: Orders = Orders()
    model_at: tuple[Digest, Count] | None = None
