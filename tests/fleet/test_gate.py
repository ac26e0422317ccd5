"""Which models the hub lets go to the boxes. The networks are real, and the images simulated."""

import io
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest

from oralume.drivers.sim.mouth import Condition
from oralume.hub import dataset
from oralume.hub.chores import Chores
from oralume.hub.core import Hub
from oralume.hub.errors import NotAllowed
from oralume.hub.fleet import gate, registry, rollout, sample, tasks
from oralume.hub.fleet.registry import Stage, Task
from oralume.hub.store import tables
from oralume.hub.web import app
from oralume.models import bundle
from oralume.models.bundle import BundleError
from oralume.models.vetting import vetted
from tests.support import bundles, making
from tests.support.programme import CLEAR, URGENT, Programme
from tests.support.visiting import Visitor

EACH = 70
PLAIN_LESION, FAINT_LESION, HEALTHY = (
    (Condition.CANCER, 3),
    (Condition.CANCER, 7),
    (Condition.HEALTHY, 6),
)


@pytest.fixture(scope="module")
def programme(tmp_path_factory):
    with (
        pytest.MonkeyPatch.context() as patch,
        closing(Programme(tmp_path_factory.mktemp("gate"))) as made,
    ):
        patch.setenv("RUNTIME_DIRECTORY", str(made.folder))
        clinic, seen = made.clinic(), []
        for scene in [PLAIN_LESION, FAINT_LESION, HEALTHY, HEALTHY] * (EACH // 2):
            clinic.rig.scene = making.Showing(making.mouth_view(*scene))
            seen.append((clinic.screen(), CLEAR if scene == HEALTHY else URGENT))
        clinic.sync()
        for case, opinion in seen:
            made.review(case, opinion)
        yield made


@pytest.fixture(scope="module")
def scores(programme):
    """The shipped network's: the highest of the healthy, and the lowest and highest of the rest."""
    people = sample.subjects(programme.hub, [vetted(bundle.read("default"), True)])
    healthy, sick = (
        [max(each.scores[0].values()) for each in people if each.suspicious is kind]
        for kind in (False, True)
    )
    assert max(healthy) < min(sick) < max(sick) - 0.05
    return max(healthy), min(sick), max(sick)


def judged(programme, model):
    """These bundles all hold the shipped network, so its scores are theirs."""
    identity = registry.upload(programme.hub, "a test", model.to_bytes())
    with programme.hub.writing() as db:
        known = programme.rows(tables.scores, model=bundle.read("default").identity)
        db.execute(tables.scores.insert(), [row._asdict() | {"model": identity} for row in known])
    assert tasks.do_next(programme.hub)
    return programme.rows(tables.models, identity=identity)[0].report


def refused(programme, model, why):
    with pytest.raises(NotAllowed, match=why):
        rollout.promote(programme.hub, "a test", model.identity, Stage.SHADOW)
    with programme.hub.reading() as db:
        assert model.identity not in rollout.orders(db, "any").model_dump_json()


def test_a_model_as_sensitive_and_more_specific_passes(programme, scores):
    report = judged(programme, bundles.shifted("good", (scores[0] + scores[1]) / 2))
    assert (report["faults"], report["people"]) == ([], {"suspicious": EACH, "clear": EACH})
    # Wilson's interval for 70 of 70 starts at 0.948.
    perfect = {"value": 1, "low": pytest.approx(0.948, abs=1e-3), "high": 1}
    assert report["figures"]["new_specificity"] == perfect
    assert report["figures"]["change_sensitivity"]["low"] == pytest.approx(-0.052, abs=1e-3)
    (admin := Visitor(app.create(programme.hub, Chores(programme.hub)))).sign_in(
        programme.account("Admin", ("admin",), password=True).name
    )
    assert "70 with a suspicious site and 70 without" in admin.get("/models").text


@pytest.mark.parametrize(
    ("name", "why"), [("weaker", "sensitivity"), ("everyone", "flagging everyone|specificity")]
)
def test_a_weaker_or_flag_everyone_model_never_goes_to_a_box(programme, scores, name, why):
    model = bundles.shifted(name, 0 if name == "everyone" else (scores[1] + scores[2]) / 2)
    judged(programme, model)
    refused(programme, model, why)
    for stage in (Stage.CHOSEN, Stage.ALL):
        with pytest.raises(NotAllowed):
            rollout.promote(programme.hub, "a test", model.identity, stage)


def test_people_that_it_was_trained_on_do_not_count(programme, scores):
    model = bundles.shifted("peeked", (scores[0] + scores[1]) / 2)
    people = [dataset.pseudonym(programme.hub, row.id) for row in programme.rows(tables.people)]
    digests = {"patients": [bundle.patient_digest(each) for each in people[20:]]}
    trained = {"training_data": model.manifest.training_data.model_copy(update=digests)}
    model = replace(model, manifest=model.manifest.model_copy(update=trained))
    assert sum(judged(programme, model)["people"].values()) == 20
    refused(programme, model, "35 reviewed people")


def test_recalibration_sets_thresholds_on_half_and_is_judged_on_the_rest(programme, scores):
    shipped = bundle.read("default")
    model = gate.recalibrated(programme.hub, shipped, vetted(shipped, True))
    assert scores[0] < model.manifest.thresholds.review < scores[2]
    assert judged(programme, model)["people"] == {"suspicious": EACH // 2, "clear": EACH // 2}
    registry.ask_for(programme.hub, shipped.identity, Task.RECALIBRATE)
    tasks.do_next(programme.hub)
    assert "already has" in programme.rows(tables.models, identity=shipped.identity)[0].trouble


def test_a_damaged_or_code_carrying_bundle_is_not_taken(programme):
    model = bundles.shifted("damaged")
    with zipfile.ZipFile(with_code := io.BytesIO(model.to_bytes()), "a") as archive:
        archive.writestr("hook.py", "print()")
    steeper = {"calibration": model.manifest.calibration.model_copy(update={"intercept": 9})}
    for content in (
        model.to_bytes()[:-100],
        with_code.getvalue(),
        replace(model, network=model.network[:-1000]).to_bytes(),
        replace(model, manifest=model.manifest.model_copy(update=steeper)).to_bytes(),
    ):
        with pytest.raises(BundleError):
            registry.upload(programme.hub, "a test", content)


def test_a_real_hub_refuses_a_model_trained_on_simulated_images(tmp_path):
    model = bundles.shifted("simulated")
    trained = model.manifest.training_data.model_copy(update={"simulated": True})
    model = replace(model, manifest=model.manifest.model_copy(update={"training_data": trained}))
    with closing(Hub(tmp_path, simulated=False)) as hub, pytest.raises(BundleError, match="simul"):
        registry.upload(hub, "a test", model.to_bytes())
