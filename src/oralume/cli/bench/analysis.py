"""The analysis of a 1640 x 1232 pair, beside the recipe of Song et al. (2021)."""

import statistics
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from oralume.cli.bench.figure import Figure, timed_ms
from oralume.drivers.sim.view import View
from oralume.models import Analyzer, network, pixels
from oralume.models.analyzer import Scorer
from oralume.models.inputs import InputKind
from oralume.models.pair import Pair
from oralume.models.pixels import SIDE, Image
from oralume.screening.errors import OralumeError

_ROUNDS = 60
_AIMS = {"fusion": ("Fusion and inference", 4), "whole": ("The whole analysis", 2)}


def figures(view: View, baseline: Path | None) -> Iterator[Figure]:
    linear = [(light.clip(0, 1) * 65535).astype(np.uint16) for light in (view.white, view.violet)]
    linear.append(np.zeros_like(linear[0]))
    encodings = {"sRGB": [pixels.srgb(each) for each in linear], "linear": linear}
    usual = cv2.getNumThreads()
    for threads in (1, 2):
        cv2.setNumThreads(threads)
        analyzer = Analyzer.load(threads=threads)
        recipe = _recipe(baseline, threads) if baseline else None
        for name, frames in encodings.items():
            actions: dict[str, Callable[[], object]] = {
                "fusion": partial(_fused, analyzer.scorers[0], *frames),
                "whole": partial(analyzer.analyze, *frames),
            }
            if recipe:
                actions["baseline"] = partial(recipe, *frames[:2])
            yield from _compared(actions, name, threads)
    cv2.setNumThreads(usual)


def _compared(
    actions: Mapping[str, Callable[[], object]], frames: str, threads: int
) -> Iterator[Figure]:
    # Interleaved, so that whatever else the machine is doing falls on all alike.
    rounds = [{part: timed_ms(each) for part, each in actions.items()} for _ in range(_ROUNDS)]
    taken_ms = {part: statistics.median(each[part] for each in rounds) for part in actions}
    key, on = f"{frames.lower()}_{threads}", f"{frames}, {threads} thread{'s' * (threads > 1)}"
    if recipe_ms := taken_ms.get("baseline"):
        yield Figure(f"baseline_{key}_ms", f"The paper's recipe, {on}", recipe_ms, "ms")
    for part, (label, least) in _AIMS.items():
        yield Figure(f"{part}_{key}_ms", f"{label}, {on}", taken_ms[part], "ms")
        if recipe_ms:
            ratio = recipe_ms / taken_ms[part]
            yield Figure(f"{part}_{key}_ratio", "  as fast as the recipe", ratio, "x", least=least)


def _fused(scorer: Scorer, white: Image, fluorescence: Image, dark: Image) -> object:
    """A programme's fused network has the shipped one's layers, so it takes as long."""
    planes = Pair.of(white, fluorescence, dark).network_input(InputKind.FUSED)
    return network.read(scorer.run, planes, scorer.manifest.readout)


def _recipe(path: Path, threads: int) -> Callable[[Image, Image], None]:
    """A full-size ratio map, an area resize, and the float network in that file."""
    runtime = network.Interpreter  # type: ignore[attr-defined]
    try:
        interpreter = runtime(model_content=path.read_bytes(), num_threads=threads)
        with network.silenced():
            interpreter.allocate_tensors()
        index = interpreter.get_input_details()[0]["index"]
        interpreter.set_tensor(index, np.zeros((1, SIDE, SIDE, 3), np.float32))
    except (RuntimeError, ValueError) as error:
        raise OralumeError(f"{path} is not a float .tflite for {SIDE} x {SIDE} images") from error

    def run(white: Image, fluorescence: Image) -> None:
        top = np.iinfo(white.dtype).max
        red, green = (cv2.extractChannel(fluorescence, channel) for channel in (0, 1))
        ratio = cv2.divide(red, green, scale=top / 4)
        fused = cv2.insertChannel(
            cv2.normalize(ratio, ratio, 0, top, cv2.NORM_MINMAX), white.copy(), 2
        )
        small = cv2.resize(fused, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        interpreter.set_tensor(index, small[None] / np.float32(top))
        interpreter.invoke()

    return run
