"""Whether a model is good enough to go to the boxes, and thresholds that suit a programme."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oralume.hub.core import Hub
from oralume.hub.errors import NotAllowed
from oralume.hub.fleet import reader, sample
from oralume.hub.fleet.rules import LEAST_MERIT, LEAST_PEOPLE, MARGIN, MOST_REFERRED, SENSITIVITY
from oralume.lab import decision, intervals, measures
from oralume.lab.intervals import Interval, Resamples
from oralume.models.analyzer import Scorer
from oralume.models.bundle import Bundle, Thresholds

_RATES = ("sensitivity", "specificity")


def compare(hub: Hub, candidate: Scorer, present: Scorer) -> dict[str, Any]:
    """Each network alone. A person is flagged if any image reaches its review threshold."""
    people = sample.subjects(hub, [candidate, present])
    weights, unsampled = sample.weighted(hub, people)
    sick = np.array([each.suspicious for each in people], bool)
    levels = {
        name: np.array([reader.level(scorer, each.scores[place]) for each in people], int)
        for place, (name, scorer) in enumerate({"new": candidate, "present": present}.items())
    }
    counts = {"suspicious": int(sick.sum()), "clear": int((~sick).sum())}
    figures = measures.figures(_measured(levels, sick, weights)) if people else {}
    if min(counts.values()) < LEAST_PEOPLE:
        faults = [
            f"it needs {LEAST_PEOPLE} reviewed people of each kind whom it was not trained on"
        ]
    elif unsampled:
        faults = [f"no reviewed person stands for the {unsampled[0]} visits yet"]
    else:
        faults = list(_faults(figures))
    return {"against": present.identity, "people": counts, "figures": figures, "faults": faults}


def recalibrated(hub: Hub, bundle: Bundle, scorer: Scorer) -> Bundle:
    """The same network, with thresholds from half of the people. They join those that it was
    trained on, so it is then judged on the other half alone."""
    everyone = sample.subjects(hub, [scorer])
    people = [
        each
        for kind in (True, False)
        for each in sorted((p for p in everyone if p.suspicious is kind), key=lambda p: p.digest)[
            ::2
        ]
    ]
    weights, _ = sample.weighted(hub, people)
    sick = np.array([each.suspicious for each in people], bool)
    if min(sick.sum(), (~sick).sum()) < LEAST_PEOPLE:
        raise NotAllowed(f"recalibrating needs {2 * LEAST_PEOPLE} reviewed people of each kind")
    scores = [[s for s in each.scores[0].values() if s is not None] or [1.0] for each in people]
    highest, counts = np.array([max(each) for each in scores]), [len(each) for each in scores]
    review = decision.review_threshold(highest[sick], SENSITIVITY, weights[sick])
    clear = np.repeat(~sick, counts)
    negatives, stand_for = np.concatenate(scores)[clear], np.repeat(weights, counts)[clear]
    refer = [
        min(1, max(review, decision.refer_threshold(negatives, MOST_REFERRED, images, stand_for)))
        for images in range(1, decision.MOST_IMAGES_PER_VISIT + 1)
    ]
    trained = bundle.manifest.training_data
    patients = sorted({*trained.patients, *(each.digest for each in people)})
    changes = {
        "thresholds": Thresholds(review=review, refer=refer),
        "training_data": trained.model_copy(update={"patients": patients}),
        "figures": {"recalibrated_from": bundle.identity, "people": len(people)},
    }
    return replace(bundle, manifest=bundle.manifest.model_copy(update=changes))


def _measured(
    levels: dict[str, NDArray[np.int64]], sick: NDArray[np.bool_], weights: NDArray[np.float64]
) -> dict[str, Interval]:
    """Plain resampling would not do: it takes a few people without an error for certainty."""
    share = Resamples(None, weights).proportion
    right = {name: (level > 0) == sick for name, level in levels.items()}
    gained, lost = right["new"] & ~right["present"], ~right["new"] & right["present"]
    found = {f"{name}_referred": share(level == 2, ~sick) for name, level in levels.items()}
    for rate, among in zip(_RATES, (sick, ~sick), strict=True):
        found |= {f"{name}_{rate}": share(each, among) for name, each in right.items()}
        found[f"change_{rate}"] = intervals.net(share(gained, among), share(lost, among))
    mean = intervals.combined(lambda a, b: (a + b) / 2, *(found[f"new_{r}"] for r in _RATES))
    return found | {"merit": mean.through(lambda each: 2 * each - 1)}


def _faults(figures: dict[str, Any]) -> Iterator[str]:
    for rate in _RATES:
        change = figures[f"change_{rate}"]
        if change["value"] < -MARGIN:
            yield f"its {rate} is more than {100 * MARGIN:.0f} points below the present model's"
        elif change["low"] < -2 * MARGIN:
            yield f"there are too few people to tell that its {rate} is not much lower"
    if figures["merit"]["low"] < LEAST_MERIT:
        yield "it is not clearly better than flagging everyone, or no one"
    allowed = max(figures["present_referred"]["value"], MOST_REFERRED) + MARGIN
    if figures["new_referred"]["value"] > allowed:
        yield "it refers too many people who have no lesion"
