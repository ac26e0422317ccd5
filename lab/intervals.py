"""95% intervals in which a patient, not an image, is the unit of chance."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oralume.lab import counts
from oralume.lab.metrics import RESAMPLES

Z = 1.959964
_MOST_BLOCKS = 1000


class Interval(NamedTuple):
    """NaN where undefined."""

    value: float
    low: float = np.nan
    high: float = np.nan

    def through(self, rising: Callable[[Any], Any]) -> "Interval":
        return Interval(*map(rising, self))


class Resamples:
    """The bootstrap over patients, or over rows where there are none.

    Past a thousand patients, they are dealt at random into a thousand blocks. Blocks are as
    independent as patients are, and resampling them costs the same for any size of table.
    """

    def __init__(self, patients: NDArray[np.int64] | None, weights: NDArray[np.float64]) -> None:
        self._weights = weights
        codes = np.arange(len(weights)) if patients is None else patients
        self._unit: NDArray[np.int64] = (np.bincount(codes) > 0).cumsum()[codes] - 1
        self.units = int(self._unit.max()) + 1
        self.plain = self.units == len(weights) and np.ptp(weights) == 0
        """Whether rows are independent and equal, so that a count is its own denominator."""

    def sums(self, cell: NDArray[Any], cells: int) -> NDArray[np.float64]:
        """For each resample, the weight in each cell."""
        blocks = min(self.units, _MOST_BLOCKS)
        each = np.bincount(self._block * cells + cell, self._weights, blocks * cells)
        return _draws(blocks) @ each.reshape(blocks, cells)

    def proportion(self, hit: NDArray[np.bool_], among: NDArray[np.bool_]) -> Interval:
        """Wilson's interval, on as many independent cases as would vary this much."""
        value = float(counts.share(self._weights @ (hit & among), self._weights @ among))
        cases = float(among.sum())
        if cases and not self.plain:
            _, missed, found = self.sums(among.astype(int) + (hit & among), 3).T
            variance = np.nanvar(counts.share(found, found + missed))
            spread = variance > 1e-12
            cases = min(cases, value * (1 - value) / variance) if spread else self.patients(among)
        return wilson(value, cases)

    def patients(self, among: NDArray[np.bool_]) -> float:
        """How many patients of equal weight these rows are worth (Kish 1965)."""
        each = np.bincount(self._unit, self._weights * among)
        return float(counts.share(each.sum() ** 2, each @ each))

    @cached_property
    def _block(self) -> NDArray[np.int64]:
        return np.random.default_rng(0).permutation(self.units)[self._unit] % _MOST_BLOCKS


def wilson(value: float, cases: float) -> Interval:
    if not np.isfinite(value) or not cases > 0:
        return Interval(value)
    pull = Z**2 / cases
    half = np.sqrt(pull * max(value * (1 - value), 0) + pull**2 / 4)
    low, high = ((value + pull / 2 + side * half) / (1 + pull) for side in (-1, 1))
    return Interval(value, max(low, 0.0), min(high, 1.0))


def percentiles(value: float, resampled: NDArray[np.float64]) -> Interval:
    defined = resampled[np.isfinite(resampled)]
    if not (np.isfinite(value) and len(defined)):
        return Interval(value)
    return Interval(value, *np.percentile(defined, [2.5, 97.5]))


def combined(rising: Callable[[Any, Any], Any], first: Interval, second: Interval) -> Interval:
    """For a share that rises with two independent ones: their errors add as squares."""
    value = float(rising(first.value, second.value))
    down, up = (
        np.hypot(rising(first[end], second.value) - value, rising(first.value, second[end]) - value)
        for end in (1, 2)
    )
    return Interval(value, *np.clip([value - down, value + up], 0, 1))


def net(gained: Interval, lost: Interval) -> Interval:
    """The difference of two shares that exclude each other, by Zou and Donner's (2008) method."""
    odds = counts.share(gained.value * lost.value, (1 - gained.value) * (1 - lost.value))
    opposed, value = np.sqrt(np.nan_to_num(odds)), gained.value - lost.value
    down, up = (
        np.sqrt(first**2 + second**2 + 2 * opposed * first * second)
        for first, second in (
            (gained.value - gained.low, lost.high - lost.value),
            (gained.high - gained.value, lost.value - lost.low),
        )
    )
    return Interval(value, value - down, value + up)


@lru_cache(maxsize=2)
def _draws(blocks: int) -> NDArray[np.float64]:
    """How often each resample holds each block."""
    drawn = np.random.default_rng(0).integers(blocks, size=(RESAMPLES, blocks))
    return np.array([np.bincount(row, minlength=blocks) for row in drawn], np.float64)
