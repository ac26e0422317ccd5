"""What leaves a box, in which order, and what comes back."""

import json
import uuid
from dataclasses import replace

import pytest

from oralume.exchange import parcel
from oralume.exchange.link import LinkError
from oralume.exchange.messages import Notice, Posted, Request
from oralume.exchange.seal import Kind
from oralume.firmware.sync import tie
from oralume.hub.intake import visits
from oralume.hub.store import tables
from oralume.screening.follow_up import Step
from oralume.screening.outcome import Outcome
from oralume.screening.person import Use
from oralume.screening.records import Event
from oralume.screening.review import Advice
from tests.support import making
from tests.support.programme import (
    AUDIT_ALL,
    CLEAR,
    FOR_REVIEW,
    REFER,
    REVIEW,
    ROUTINE,
    URGENT,
)

SMALL = {*parcel.COPIES, *parcel.MAPS}


class Overheard:
    """A line that keeps every request, opened."""

    def __init__(self, clinic):
        self.clinic, self.requests, self.bytes = clinic, [], 0

    def __call__(self, asked):
        key = tie.read(self.clinic.box.store.ledger).key
        self.requests.append(asked.open(key, Kind.REQUEST, Request)[0])
        self.bytes += len(asked.content)
        return self.clinic.programme.answer(asked)

    def text(self):
        return "".join(request.model_dump_json() for request in self.requests)


def on_disk(programme):
    return b"".join(path.read_bytes() for path in programme.data.rglob("*") if path.is_file())


def test_a_visit_arrives_whole_and_the_outbox_empties(programme, clinic):
    case = clinic.screen()
    assert clinic.box.outbox.unsent() == 1
    clinic.sync()
    assert clinic.box.outbox.unsent() == 0
    assert programme.whole() == [case.id]
    assert programme.held(case).case == case
    assert programme.has_originals_of(clinic, case)


def test_visits_made_before_enrolling_are_sent(programme):
    clinic = programme.clinic(enrolled=False)
    case = clinic.screen()
    assert clinic.task(case).step is Step.RECHECK
    clinic.enrol()
    clinic.sync()
    assert programme.whole() == [case.id]
    assert clinic.task(case).step is Step.AWAIT_REVIEW


def test_urgent_goes_first_and_records_before_copies_before_originals(programme, clinic):
    routine, review, refer = (clinic.screen(s, tuple(Use)).id for s in (ROUTINE, REVIEW, REFER))
    clinic.sync(line := Overheard(clinic))
    sent = []
    for request in line.requests:
        sent += [("record", each.visit_id) for each in request.parcels]
        for image in (piece.image for piece in request.pieces):
            sent.append(("small" if image.kind in SMALL else "original", image.visit_id))
    assert list(dict.fromkeys(sent)) == [
        (what, visit_id)
        for what in ("record", "small", "original")
        for visit_id in (refer, review, routine)
    ]


def test_originals_follow_only_for_non_routine_audited_and_research_visits(programme, clinic):
    research = clinic.screen(ROUTINE, tuple(Use))
    plain = [clinic.screen(ROUTINE) for _ in range(4)]
    clinic.sync()
    programme.restart(AUDIT_ALL)
    audited = clinic.screen(ROUTINE)
    clinic.sync()
    assert programme.has_originals_of(clinic, research)
    assert programme.has_originals_of(clinic, audited)
    unaudited = [case for case in plain if not programme.held(case).row.audited]
    assert {frozenset(programme.kinds(case)) for case in unaudited} == {frozenset(SMALL)}


def test_nothing_at_all_leaves_without_consent(programme, clinic):
    case = clinic.screen(REFER, (Use.SCREENING,))
    person_id = case.person.stamp.id
    clinic.box.people.correct(person_id, replace(making.DETAILS, name="Another Name"))
    clinic.box.people.set_consent(person_id, (Use.SCREENING,))
    clinic.box.calls.record(case.id, Event.AGREED)
    assert clinic.box.outbox.unsent() == 0
    clinic.sync(line := Overheard(clinic))
    assert person_id not in line.text()
    assert case.id not in line.text()


def test_consent_withdrawn_before_the_network_appears_stops_the_visit(programme, clinic):
    case = clinic.screen()
    clinic.box.people.set_consent(case.person.stamp.id, (Use.SCREENING,))
    clinic.sync(line := Overheard(clinic))
    assert case.id not in line.text()
    assert clinic.task(case).step is Step.RECHECK


def test_research_alone_sends_no_name_and_asks_no_specialist(programme, clinic):
    case = clinic.screen(REFER, (Use.SCREENING, Use.RESEARCH), name="Unusual Name", place="Ward 9")
    clinic.sync(line := Overheard(clinic))
    assert programme.whole() == [case.id]
    assert not any(secret in line.text() for secret in ("Unusual", "5550100", "Ward 9"))
    assert programme.rows(tables.queue) == []


def test_consent_given_later_sends_the_earlier_visits(programme, clinic):
    case = clinic.screen(uses=(Use.SCREENING,))
    clinic.box.people.set_consent(case.person.stamp.id, FOR_REVIEW)
    clinic.sync()
    assert programme.whole() == [case.id]


@pytest.mark.parametrize("how", ["withdrawal", "erasure"])
def test_withdrawal_and_erasure_leave_nothing_on_the_hubs_disk(programme, clinic, how):
    case, other = clinic.screen(name="Unusual Name"), clinic.screen()
    clinic.sync()
    programme.review(case, replace(URGENT, note="A private note"))
    photo = clinic.box.store.images.read(case.captures[0].stamp.id, "white")
    secrets = (b"Unusual Name", b"A private note", photo[-200:])
    assert all(secret in on_disk(programme) for secret in secrets)
    if how == "erasure":
        clinic.box.people.erase(case.person.stamp.id)
    else:
        clinic.box.people.set_consent(case.person.stamp.id, (Use.SCREENING,))
    clinic.sync()
    assert programme.whole() == [other.id]
    assert not any(secret in on_disk(programme) for secret in secrets)
    assert sum(row.screened for row in programme.rows(tables.tallies)) == 1


def test_withdrawing_from_review_alone_takes_the_name_off_the_hub(programme, clinic):
    case = clinic.screen(uses=tuple(Use), name="Unusual Name")
    clinic.sync()
    clinic.box.people.set_consent(case.person.stamp.id, (Use.SCREENING, Use.RESEARCH))
    clinic.sync()
    assert programme.whole() == [case.id]
    assert b"Unusual Name" not in on_disk(programme)
    assert programme.rows(tables.queue) == []


def test_a_late_message_does_not_bring_an_erased_person_back(programme, clinic):
    case, kept = clinic.screen(), []
    clinic.sync(lambda asked: kept.append(asked) or programme.answer(asked))
    clinic.box.people.erase(case.person.stamp.id)
    clinic.sync()
    for asked in kept:
        programme.answer(asked)
    assert programme.whole() == []
    assert list(programme.data.glob("files/visits/*/*/*")) == []


def test_corrections_and_follow_ups_reach_the_hub(programme, clinic):
    case = clinic.screen(REFER)
    clinic.sync()
    clinic.box.people.correct(case.person.stamp.id, replace(making.DETAILS, name="Right Name"))
    clinic.box.calls.record(case.id, Event.CANCER)
    clinic.sync(line := Overheard(clinic))
    assert programme.held(case).case == clinic.box.cases.get(case.id)
    assert not any(request.pieces for request in line.requests)
    assert [(row.screened, row.confirmed) for row in programme.rows(tables.tallies)] == [(1, 1)]


def test_an_urgent_review_of_a_routine_visit_raises_the_alarm(programme, clinic):
    programme.restart(AUDIT_ALL)
    case = clinic.screen(ROUTINE)
    clinic.sync()
    assert clinic.task(case) is None
    programme.review(case, URGENT)
    clinic.rig.clock.wall = clinic.rig.clock.wall.replace(year=2020)
    clinic.start()
    clinic.sync()
    assert clinic.box.calls.alarms() == [case.id]
    assert clinic.box.cases.get(case.id).outcome is Outcome.REFER
    assert clinic.box.cases.get(case.id).result == case.result


def test_a_specialist_settles_a_review_but_cannot_take_back_a_referral(programme, clinic):
    review, refer = clinic.screen(REVIEW), clinic.screen(REFER)
    clinic.sync()
    for case in (review, refer):
        programme.review(case, CLEAR)
    clinic.sync()
    assert [clinic.task(case).step for case in (review, refer)] == [Step.TELL, Step.SEE_SPECIALIST]


def test_a_first_opinion_that_asks_for_a_second_can_raise_but_not_clear(programme, clinic):
    cleared, raised = clinic.screen(), clinic.screen()
    clinic.sync()
    programme.review(cleared, CLEAR, wants_second=True)
    programme.review(raised, replace(URGENT, advice=Advice.TESTS), wants_second=True)
    clinic.sync()
    assert clinic.task(cleared).step is Step.AWAIT_REVIEW
    programme.review(raised, CLEAR, by="Specialist Two")
    clinic.sync()
    assert clinic.task(raised).step is Step.SEE_SPECIALIST


def test_one_damaged_image_is_set_aside_and_the_rest_go_on(programme, clinic):
    first, bad, last = (clinic.screen() for _ in range(3))
    path = clinic.box.store.images.path(bad.captures[0].stamp.id, "dark")
    whole = path.read_bytes()
    path.write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
    clinic.sync()
    assert list(clinic.box.outbox.troubles()) == [bad.id]
    assert clinic.box.outbox.unsent() == 1
    assert all(programme.has_originals_of(clinic, case) for case in (first, last))
    path.write_bytes(whole)
    clinic.box.outbox.try_again()
    clinic.sync()
    assert programme.whole() == [first.id, bad.id, last.id]


def test_one_record_that_the_hub_refuses_is_set_aside_and_the_rest_go_on(programme, clinic):
    first, bad, last = (clinic.screen(name=name) for name in ("One", "x" * 300, "Three"))
    clinic.sync()
    assert "too long" in clinic.box.outbox.troubles()[bad.id]
    assert programme.whole() == [first.id, last.id]
    clinic.box.people.correct(bad.person.stamp.id, making.DETAILS)
    clinic.sync()
    assert len(programme.whole()) == 3
    assert clinic.box.outbox.unsent() == 0


@pytest.mark.parametrize("number", [-1, 0, 10**8, 2**64])
def test_a_number_that_no_slip_or_database_could_hold_is_refused(clinic, number):
    case = clinic.screen()
    wire = parcel.Parcel(replace(case, person=replace(case.person, number=number)), None).to_wire()
    with pytest.raises(parcel.BadParcel, match="number is out of range"):
        parcel.read(wire)
    consent = replace(case.consent, stamp=replace(case.consent.stamp, epoch=2**64))
    with pytest.raises(ValueError, match="malformed"):
        Notice(person_id=consent.person_id, consent=consent)


def test_an_upload_resumes_in_the_middle_of_an_image(programme, clinic):
    clinic.screen()
    line = Overheard(clinic)

    def narrow(asked):
        if len(asked.content) > 10_000:
            raise LinkError("cut")
        return line(asked)

    clinic.sync(narrow)
    pieces = [piece for request in line.requests for piece in request.pieces]
    assert any(piece.offset for piece in pieces)
    assert sum(piece.length for piece in pieces) == sum({p.image: p.size for p in pieces}.values())
    assert len(programme.whole()) == 1


def test_an_old_answer_played_again_is_no_acknowledgement(programme, clinic):
    answers = []
    clinic.sync(lambda asked: answers.append(programme.answer(asked)) or answers[-1])
    clinic.screen()
    with pytest.raises(LinkError, match="old answer"):
        clinic.sync(lambda _: answers[-1])
    assert clinic.box.outbox.unsent() == 1


def test_about_one_routine_visit_in_twenty_is_audited(programme, clinic):
    case = clinic.screen(ROUTINE)
    wire = json.dumps(parcel.Parcel(case, None).to_wire())
    with programme.hub.changing(clinic.box.store.box_id) as (db, box):
        for visit_id in (str(uuid.UUID(int=number)) for number in range(600)):
            copy = json.loads(wire.replace(case.id, visit_id))
            visits.take(programme.hub, db, box.id, 1, Posted(visit_id=visit_id, parcel=copy))
    # Chance would leave this range once in ten million runs.
    assert 6 <= len(programme.rows(tables.queue)) <= 63
