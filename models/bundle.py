"""A model bundle: one zip file with a network and the manifest that says how to read it."""

import hashlib
import io
import zipfile
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError, model_validator

from oralume.models.inputs import InputKind
from oralume.screening.errors import OralumeError

SHIPPED = Path(__file__).parent / "bundles"
MOST_FOCUS = 100
SUFFIX = ".oralume"
MOST_BYTES = 256 * 2**20

_MANIFEST, _NETWORK = "manifest.json", "network.tflite"
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (OSError, EOFError, KeyError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)

Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{0,39}$")]
Probability = Annotated[float, Field(ge=0, le=1)]


class BundleError(OralumeError):
    """A bundle is missing, damaged or not allowed here. The message names the cause."""


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class ScoreCalibration(_Part):
    """The score is the logistic function of `slope * log_odds + intercept`."""

    slope: float = Field(default=1.0, gt=0)
    intercept: float = 0.0


class Thresholds(_Part):
    review: Probability
    refer: list[Probability] = Field(min_length=1)
    """For a visit of one image, of two, and so on: more images give more false alarms."""

    def refer_for(self, images_per_visit: int) -> float:
        return self.refer[min(images_per_visit, len(self.refer)) - 1]

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if min(self.refer) < self.review:
            raise ValueError("a refer threshold is below the review threshold")
        return self


class Readout(_Part):
    """How a network's maps become one figure.

    The network puts out one map for each class but the first, in log odds against the first.
    An ensemble puts out such maps for each member, and their probabilities are averaged.
    """

    classes: list[str] = Field(min_length=2)
    positive: list[str] = Field(min_length=1)
    focus: float = Field(ge=0, le=MOST_FOCUS)
    """0 pools a map by its mean; more leans towards its peak, so that a small lesion counts."""
    turns: Literal[1, 2, 4] = 1
    """How many quarter turns of the image are scored and averaged."""

    @model_validator(mode="after")
    def _positive_are_classes(self) -> Self:
        if not set(self.positive) <= set(self.classes[1:]):
            raise ValueError("positive classes must be among the classes after the first")
        return self


class TrainingData(_Part):
    credit: str
    images: int
    simulated: bool
    patients: list[str] = []
    """The `patient_digest` of everyone trained on, so that no test need include them."""
    files: list[str] = []
    """The `digest` of each image file trained on, for data that names no patients."""
    labels: dict[str, list[str]] = {}
    """For a class, the other labels that were counted in it."""


class Vector(_Part):
    """What the network must make of the synthetic input with this seed."""

    seed: int = Field(ge=0)
    log_odds: float
    """After calibration."""


class Endoscope(_Part):
    """Marks a bundle for an endoscope's frames, all of one lesion, rather than a probe's."""

    standardised: bool = False
    """Whether a frame loses its overlaid text and its border, and is padded to a square."""


class Manifest(_Part):
    format: Literal[1] = 1
    name: Name
    input_kind: InputKind
    readout: Readout
    calibration: ScoreCalibration
    thresholds: Thresholds
    training_data: TrainingData
    figures: dict[str, JsonValue]
    endoscope: Endoscope | None = None
    vectors: list[Vector] = Field(default=[], max_length=64)

    @model_validator(mode="after")
    def _one_light(self) -> Self:
        if self.endoscope and self.input_kind.needs_fluorescence:
            raise ValueError("an endoscope's frame has no fluorescence")
        return self


@dataclass(frozen=True)
class Bundle:
    manifest: Manifest
    network: bytes

    @property
    def identity(self) -> str:
        """The name, and a digest of everything that decides a result."""
        deciding = self.manifest.model_dump_json(
            exclude={"figures", "training_data", "vectors"}, exclude_none=True
        )
        return f"{self.manifest.name}@{digest(self.network + deciding.encode())[:12]}"

    def to_bytes(self) -> bytes:
        """The same bundle always gives the same bytes."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            manifest = self.manifest.model_dump_json(indent=1)
            archive.writestr(zipfile.ZipInfo(_MANIFEST), manifest, zipfile.ZIP_DEFLATED)
            archive.writestr(zipfile.ZipInfo(_NETWORK), self.network, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def patient_digest(patient_id: str) -> str:
    return digest(patient_id.casefold().encode())


def read(model: str | Path) -> Bundle:
    """Reads a shipped bundle by name, or any bundle by path."""
    shipped = {path.stem: path for path in SHIPPED.glob(f"*{SUFFIX}")}
    try:
        with shipped.get(str(model), Path(model)).open("rb") as file:
            return _unpacked(file, str(model))
    except FileNotFoundError:
        names = ", ".join(sorted(shipped)) or "none"
        raise BundleError(f"no model {model}: name a file or a shipped model ({names})") from None
    except OSError as error:
        raise BundleError(f"model {model} cannot be read: {error.strerror}") from error


def parse(content: bytes, label: str) -> Bundle:
    """A bundle from a file's bytes. `label` is what an error calls it."""
    return _unpacked(io.BytesIO(content), label)


def _unpacked(file: IO[bytes], label: str) -> Bundle:
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MOST_BYTES:
                raise BundleError(f"model {label} unpacks to more than {MOST_BYTES // 2**20} MB")
            if extra := Counter(archive.namelist()) - Counter([_MANIFEST, _NETWORK]):
                raise BundleError(f"model {label} holds an unexpected file, {min(extra)!r}")
            # The other methods unpack without a bound, whatever size the archive states.
            if any(member.compress_type not in _METHODS for member in members):
                raise zipfile.BadZipFile("it is not packed with deflate")
            with archive.open(_MANIFEST) as manifest, archive.open(_NETWORK) as network:
                parsed = Manifest.model_validate_json(manifest.read(MOST_BYTES))
                return Bundle(parsed, network.read(MOST_BYTES))
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise BundleError(f"model {label} has a bad manifest: {field} {first['msg']}") from error
    except _DAMAGE as error:
        raise BundleError(f"model {label} is damaged or is not a bundle: {error}") from error
