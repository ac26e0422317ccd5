"""Measurements of a white-light image. None uses blue, which the probe does not see."""

from dataclasses import dataclass

import cv2
import numpy as np

from oralume.models.pixels import SIDE, Bytes, percentile

_COARSE = SIDE // 4
_WINDOW = cv2.createHanningWindow((_COARSE, _COARSE), cv2.CV_32F)
_FREQUENCY_SQUARED = np.fft.fftfreq(_COARSE)[:, None] ** 2 + np.fft.rfftfreq(_COARSE) ** 2
_ANGLES = np.arange(8) * np.pi / 8
_DIRECTIONS = np.stack([np.cos(_ANGLES) ** 2, np.sin(2 * _ANGLES), np.sin(_ANGLES) ** 2], axis=1)
"""Weights that turn the xx, xy and yy derivatives into the second derivative along each angle."""


@dataclass(frozen=True)
class Appearance:
    level: float
    """The 90th percentile of red, in sRGB counts."""
    clipped: float
    """The share of pixels whose red is at the top of its range."""
    burnt: float
    """The share whose green is too."""
    sharpness: float
    redness: float
    """The median log of red over green, where there is light."""
    redness_spread: float
    """From its 10th to its 90th percentile: blood and teeth vary, and paint does not."""
    regularity: float
    """The share of the texture that lies in a few frequencies, as a weave's or a print's does."""


def measure(white: Bytes) -> Appearance:
    """Takes a SIDE x SIDE sRGB image."""
    red, green, _ = cv2.split(white)
    coarse = cv2.resize(white, (_COARSE, _COARSE), interpolation=cv2.INTER_AREA)
    logs = np.log(coarse + np.float32(4))
    level = percentile(coarse[..., 0], 90)
    redness = (logs[..., 0] - logs[..., 1])[coarse[..., 0] >= 0.4 * level]
    return Appearance(
        level=level,
        clipped=np.count_nonzero(red >= 250) / red.size,
        burnt=np.count_nonzero(cv2.min(red, green) >= 245) / red.size,
        sharpness=_sharpness(green.astype(np.float32)),
        redness=percentile(redness, 50),
        redness_spread=percentile(redness, 90) - percentile(redness, 10),
        regularity=_regularity(coarse[..., 1].astype(np.float32)),
    )


def narrowness(white: Bytes) -> float:
    """Middling detail over broad detail, in the worst direction: about 1 when all is a blur.

    On smooth tissue a sensor's noise passes for fine detail, but it does not reach this scale.
    """
    green = white[..., 1].astype(np.float32)
    middling, broad = (_curvature(cv2.GaussianBlur(green, (0, 0), sigma)) for sigma in (2.5, 6))
    return float((middling / (broad + 1e-3)).min())


def _sharpness(green: cv2.typing.MatLike) -> float:
    """Fine detail in the worst direction, against both broader detail and overall contrast.

    A smear spares the direction across it, so an average over directions would miss it.
    """
    fine, broad = (_curvature(cv2.GaussianBlur(green, (0, 0), sigma)) for sigma in (0.8, 2.5))
    contrast = cv2.meanStdDev(green)[1][0, 0]
    return float((fine / (broad + 1e-3)).min() * fine.min() / (contrast + 1e-3))


def _curvature(image: cv2.typing.MatLike) -> cv2.typing.MatLike:
    """The root mean square of the second derivative, along each direction."""
    orders = ((2, 0), (1, 1), (0, 2))
    parts = np.stack([cv2.Sobel(image, -1, *order)[4:-4:2, 4:-4:2].ravel() for order in orders])
    products = np.einsum("in,jn->ij", parts, parts) / parts.shape[1]
    return np.asarray(np.sqrt(np.abs(((_DIRECTIONS @ products) * _DIRECTIONS).sum(axis=1))))


def _regularity(green: cv2.typing.MatLike) -> float:
    texture = (green - green.mean()) * _WINDOW
    half = cv2.dft(texture, flags=cv2.DFT_COMPLEX_OUTPUT)[:, : _COARSE // 2 + 1]
    power = ((half[..., 0] ** 2 + half[..., 1] ** 2) * _FREQUENCY_SQUARED).ravel()
    return float(np.partition(power, -16)[-16:].sum() / (power.sum() + 1e-9))
