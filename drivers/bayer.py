"""Linear RGB from a sensor's raw bytes, untouched by any colour matrix, gamma or denoiser."""

import re
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from oralume.drivers import handover
from oralume.drivers.hardware import HardwareError

_PREVIEW_WIDTH = 400
_BAND_ROWS = 32


@dataclass(frozen=True)
class Layout:
    order: str
    bits: int
    """A Pi 4 gives its sensor's own depth. A Pi 5 shifts the samples up, and says 16."""
    size: tuple[int, int]

    @classmethod
    def named(cls, name: str, size: tuple[int, int]) -> "Layout":
        if not (parts := re.fullmatch(r"S(RGGB|GRBG|GBRG|BGGR)(8|10|12|14|16)", name)):
            raise HardwareError(f"the camera gives {name}, not unpacked colour raw")
        return cls(parts[1], int(parts[2]), size)

    def develop(
        self, rows: NDArray[np.uint8], black: float, gains: tuple[float, float], preview: bool
    ) -> NDArray[np.uint16]:
        """`rows` keep their padding. `black` is on a 16-bit scale; `gains` are red and blue."""
        width, height = self.size
        mosaic = (rows.view("<u2") if self.bits > 8 else rows.astype(np.uint16))[:height, :width]
        if preview:
            colours = self._sampled(mosaic, 2 * max(1, round(width / 2 / _PREVIEW_WIDTH)))
        else:
            colours = handover.blank((height, width, 3), np.uint16)
            cv2.cvtColor(mosaic, getattr(cv2, f"COLOR_Bayer{self.order}2RGB"), colours)
        shift = 2 ** (16 - self.bits)
        scale = np.array([gains[0], 1, gains[1]]) * 65535 / (65536 - shift - black)
        affine = np.column_stack([np.diag(scale * shift), -black * scale])
        # In bands, since OpenCV copies whatever it transforms in place.
        for top in range(0, len(colours), _BAND_ROWS):
            band = colours[top : top + _BAND_ROWS]
            cv2.transform(band, affine, band)
        return colours

    def _sampled(self, mosaic: NDArray[Any], step: int) -> NDArray[Any]:
        whole = mosaic[: len(mosaic) // step * step, : mosaic.shape[1] // step * step]
        places = (divmod(self.order.index(colour), 2) for colour in "RGB")
        return np.dstack([whole[row::step, column::step] for row, column in places])
