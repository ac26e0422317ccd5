"""The evaluation's arithmetic, against scikit-learn, SciPy and simulation."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference

from oralume.lab import intervals, measures
from oralume.lab.predictions import Cases


def cases(positive, scores, weights=None, patients=None):
    weights = np.ones(len(scores)) if weights is None else np.array(weights, float)
    return Cases(np.array(positive, bool), np.array(scores, float), weights, patients)


def measured(*given, **named):
    return measures.of(cases(*given, **named), 0.5, 0.04)


def width(figure):
    return figure["high"] - figure["low"]


@settings(max_examples=30)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4), st.integers(1, 9)), max_size=30))
def test_every_figure_agrees_with_scikit_learn_ties_and_weights_and_all(rows):
    positive, levels, weights = map(np.array, zip((True, 3, 1), (False, 1, 2), *rows, strict=True))
    scores, weighted = levels / 4, {"sample_weight": weights}
    found, called = measured(positive, scores, weights), scores >= 0.5
    expected = {
        "sensitivity": reference.recall_score(positive, called, **weighted),
        "specificity": reference.recall_score(~positive, ~called, **weighted),
        "ppv": reference.precision_score(positive, called, **weighted),
        "npv": reference.precision_score(~positive, ~called, **weighted),
        "f1": reference.f1_score(positive, called, **weighted),
        "accuracy": reference.accuracy_score(positive, called, **weighted),
        "balanced_accuracy": reference.balanced_accuracy_score(positive, called, **weighted),
        "auroc": reference.roc_auc_score(positive, scores, **weighted),
        "auprc": reference.average_precision_score(positive, scores, **weighted),
    }
    assert {name: found[name]["value"] for name in expected} == pytest.approx(expected, abs=1e-6)
    assert all(0 <= found[n]["low"] <= found[n]["value"] <= found[n]["high"] <= 1 for n in expected)
    assert measures.kappa(cases(positive, called, weights), positive).value == pytest.approx(
        reference.cohen_kappa_score(called, positive, **weighted)
    )


def test_sensitivitys_interval_rests_on_the_positives_alone():
    found = measured([1] * 20 + [0] * 980, [1] * 15 + [0] * 985)["sensitivity"]
    expected = stats.binomtest(15, 20).proportion_ci(method="wilson")
    assert (found["low"], found["high"]) == pytest.approx(expected, abs=1e-5)


def test_the_letters_example_is_corrected_as_the_letter_does():
    assert round(measures.corrected(0.990, 0.879), 3) == 0.932
    assert measures.corrected(0.64, 0.4) == pytest.approx(0.64)
    found = measured([1] * 110 + [0] * 801, [0] * 9 + [1] * 101 + [0] * 801)
    shown = [found[k]["value"] for k in ("accuracy", "majority_baseline", "corrected_accuracy")]
    assert np.round(shown, 3).tolist() == [0.990, 0.879, 0.932]


def test_predictive_values_at_a_prevalence_are_those_of_such_a_population():
    found = measured([1] * 10 + [0] * 10, [1] * 8 + [0] * 11 + [1])
    assert found["ppv_at_prevalence"]["value"] == pytest.approx(32 / (32 + 96), abs=1e-6)
    assert found["npv_at_prevalence"]["value"] == pytest.approx(864 / (864 + 8), abs=1e-6)


@pytest.mark.parametrize("people", [60, 3000])
def test_more_images_of_the_same_patients_do_not_narrow_an_interval(people):
    random = np.random.default_rng(0)
    positive = np.arange(people) % 2
    scores = stats.norm.cdf(random.normal(positive - 0.5))
    once = measured(positive, scores)
    often = measured(
        *(np.repeat(each, 9) for each in (positive, scores)), patients=np.arange(people).repeat(9)
    )
    for name in measures.TITLES.keys() - {"kappa"}:
        assert width(often[name]) == pytest.approx(width(once[name]), rel=0.15), name


def test_a_perfect_result_on_a_few_patients_is_not_certain():
    patients = np.arange(8).repeat(50)
    found = measured(patients < 4, patients < 4, patients=patients)
    for name in ("sensitivity", "specificity", "auroc", "auprc", "ppv_at_prevalence"):
        assert found[name]["value"] == 1
        assert found[name]["low"] < 0.6, name


def test_intervals_cover_the_truth_when_a_patients_images_are_alike():
    random, patients = np.random.default_rng(0), np.arange(60).repeat(5)
    truth = {"sensitivity": stats.norm.cdf(0.8), "auroc": stats.norm.cdf(1.6 / 2**0.5)}
    covered = []
    for _ in range(100):
        noise = 0.8 * random.normal(size=60)[patients] + 0.6 * random.normal(size=300)
        found = measured(patients % 2, 0.5 + noise + 1.6 * (patients % 2 - 0.5), patients=patients)
        covered.append([found[k]["low"] <= value <= found[k]["high"] for k, value in truth.items()])
    assert np.mean(covered, axis=0).min() >= 0.88


def test_what_has_no_denominator_is_undefined():
    found = measured([0, 0, 0], [0.1, 0.2, 0.3])
    undefined = {name for name in measures.TITLES if found.get(name, {}).get("value") is None}
    assert measures.TITLES.keys() - undefined == {
        "specificity",
        "npv",
        "accuracy",
        "majority_baseline",
    }
    assert np.isnan(measures.kappa(cases([0, 1], [1, 1]), np.ones(2, bool)).value)


@pytest.mark.parametrize(("gain", "loss"), [(0, 0.05), (0.02, 0.12), (0.3, 0.2), (0.9, 0.02)])
def test_a_paired_change_on_a_few_people_is_covered_by_its_interval(gain, loss):
    drawn = np.random.default_rng(0).multinomial(35, [gain, loss, 1 - gain - loss], 1000)
    found = [intervals.net(*(intervals.wilson(n / 35, 35) for n in row[:2])) for row in drawn]
    assert np.mean([each.low <= gain - loss <= each.high for each in found]) > 0.93
    assert np.mean([each.high - each.low for each in found]) < 0.46
