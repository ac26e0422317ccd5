"""One press's frames, small, in linear light and on top of one another."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from oralume.models import inputs, pixels
from oralume.models.inputs import InputKind
from oralume.models.pixels import SIDE, Bytes, Floats, Image

GRID = SIDE // 2
"""Fluorescence is dim and its lesions are broad, so it is measured at half the network's size."""

_WINDOW = cv2.createHanningWindow((GRID, GRID), cv2.CV_32F) ** 0.5
_LEAST_PEAK = 0.08
"""Below this the phase correlation's peak is noise, and no shift is applied."""


@dataclass(frozen=True)
class Calibration:
    """A probe's response to a uniform card under 405 nm."""

    id: str
    red_green: Floats
    """The card's measured ratio over its true one: a coarse grid across the frame."""


@dataclass(frozen=True)
class Planes:
    """GRID x GRID linear light, from 0 to 1."""

    red: Floats
    green: Floats
    mean_blue: float = 0.0


@dataclass(frozen=True)
class Pair:
    white: Bytes
    """SIDE x SIDE sRGB."""
    reflected: Planes
    """The white-light frame again."""
    dark: Planes | None
    glow: Planes | None
    """The fluorescence, less the dark frame, aligned to the white-light frame."""
    shift: tuple[float, float]
    """How far the scene moved between the frames, as shares of the width and the height."""

    @classmethod
    def of(
        cls,
        white: Image,
        fluorescence: Image | None = None,
        dark: Image | None = None,
        calibration: Calibration | None = None,
    ) -> "Pair":
        small = pixels.square(white)
        reflected = _planes(small)
        stray, glow, shift = None, None, (0.0, 0.0)
        if dark is not None:
            # Stray light is smooth, so a sample of the dark frame serves as well as all of it.
            stray = _planes(cv2.resize(dark, (GRID, GRID)))
        if fluorescence is not None:
            glow = _corrected(_planes(_thinned(fluorescence)), stray, calibration)
            shift = _shift(reflected.green, glow.green)
            glow = replace(
                glow, red=_moved_back(glow.red, shift), green=_moved_back(glow.green, shift)
            )
        return cls(pixels.srgb(small), reflected, stray, glow, shift)

    def network_input(self, kind: InputKind) -> Bytes:
        ratio = self.ratio_plane() if kind.needs_fluorescence else None
        image = self.glow_image() if kind is InputKind.FLUORESCENCE else self.white
        return inputs.network_input(image, kind, ratio)

    def ratio_plane(self) -> Bytes:
        """The third plane of a fused network's input."""
        glow = self._needed_glow()
        return np.asarray(cv2.resize(inputs.ratio_plane(glow.red, glow.green), (SIDE, SIDE)))

    def glow_image(self) -> Bytes:
        """The fluorescence as SIDE x SIDE sRGB, with green again for blue."""
        glow = self._needed_glow()
        light = np.dstack([glow.red, glow.green, glow.green]).clip(0, 1) * 65535
        return pixels.srgb(pixels.square(light.astype(np.uint16)))

    def _needed_glow(self) -> Planes:
        if self.glow is None:
            raise ValueError("this network needs a fluorescence frame")
        return self.glow


def _thinned(image: Image) -> Image:
    """Every fourth row of a large frame, which still leaves dozens of pixels to each cell."""
    return image if min(image.shape[:2]) < 8 * GRID else image[1::4]


def _planes(image: Image) -> Planes:
    red, green, blue = cv2.split(pixels.light(pixels.square(image, GRID)))
    return Planes(np.asarray(red), np.asarray(green), float(blue.mean()))


def _corrected(glow: Planes, dark: Planes | None, calibration: Calibration | None) -> Planes:
    red, green = glow.red, glow.green
    if dark is not None:
        red, green = np.maximum(red - dark.red, 0), np.maximum(green - dark.green, 0)
    if calibration is not None:
        red = np.asarray(red / cv2.resize(calibration.red_green, (GRID, GRID)), np.float32)
    return replace(glow, red=red, green=green)


def _shift(white_green: Floats, green: Floats) -> tuple[float, float]:
    """Both lights cast the same shadows, and teeth and vessels show in both greens."""
    first, second = (np.sqrt(plane) for plane in (white_green, green))
    (across, down), peak = cv2.phaseCorrelate(first - first.mean(), second - second.mean(), _WINDOW)
    return (across / GRID, down / GRID) if peak >= _LEAST_PEAK else (0.0, 0.0)


def _moved_back(plane: Floats, shift: tuple[float, float]) -> Floats:
    """What left the frame comes back black, and so is masked as shadow."""
    back = np.array([[1, 0, -shift[0] * GRID], [0, 1, -shift[1] * GRID]])
    return np.asarray(cv2.warpAffine(plane, back, (GRID, GRID)))
