from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oralume.firmware.clerk import NotAllowed
from oralume.firmware.store import check
from oralume.firmware.store.cases import NotFound
from oralume.firmware.store.images import Images
from oralume.screening import names, slip
from oralume.screening.person import Sex, Tombstone, Use
from oralume.screening.records import Event
from tests.support import making

NAMES = [
    "सीता",
    "ಲಕ್ಷ್ಮಿ",
    "Mohammed Iqbal",
    "संजय कुमार",
    "Ramesh Gowda",
    "Suresh Gowda",
    "José",
    "Uma",
]


def details(name, **changes):
    return replace(making.DETAILS, name=name, **{"phone": ""} | changes)


def register(box, name, **changes):
    return box.people.register(details(name, **changes), tuple(Use))


def found(box, typed):
    return [person.details.name for person in box.people.search.find(typed, 9)]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *((typed, "सीता") for typed in ("सीता", "सी", "sita", "SEETHA", "ಸೀತಾ")),
        *((typed, "ಲಕ್ಷ್ಮಿ") for typed in ("ಲಕ್ಷ್ಮಿ", "ಲಕ್", "Lakshmi", "laxmi", "लक्ष्मी", "lakshni")),
        *((typed, "Mohammed Iqbal") for typed in ("muhammad", "ikbal", " iqbal  moh")),
        *((typed, "संजय कुमार") for typed in ("Sanjay", "kumar sanjai")),
        *((typed, "Ramesh Gowda") for typed in ("ಗೌಡ ರಮೇಶ", "rames gouda", "rmaesh")),
        ("jose", "José"),
        ("ಉಮಾ", "Uma"),
    ],
)
def test_a_name_is_found_first_in_any_script_or_spelling(box, typed, name):
    for each in NAMES:
        register(box, each)
    assert found(box, typed)[0] == name


@pytest.mark.parametrize(
    "typed", ["12346", "१२३४६", "೧೨೩೪೬", "555 00", "+91 55500 12346", "#2", "2"]
)
def test_a_phone_or_number_is_found_in_any_digits(box, typed):
    register(box, "Other", phone="5559999999")
    register(box, "Wanted", phone="5550012346")
    assert found(box, typed) == ["Wanted"]


@given(st.text(max_size=80))
def test_whatever_is_typed_is_only_ever_a_search(box, typed):
    assert found(box, typed) == []


def test_a_slip_finds_its_person_typed_or_scanned(box):
    short_id = slip.short_id(box.store.box_id, register(box, "Wanted").number)
    code = slip.PREFIX + short_id
    scans = (code, code.lower(), code[1:], f"half typed{code}", code + code, code.replace("-", "/"))
    for typed in (short_id, short_id.replace("-", ""), *scans):
        assert found(box, typed) == ["Wanted"], typed


def test_a_slip_of_nobody_here_never_finds_a_phone_or_a_number_with_its_digits(box):
    short_id = slip.short_id(box.store.box_id, 77)
    register(box, "Other", phone=short_id.replace("-", "") + "00")
    for typed in (short_id, slip.PREFIX + short_id, slip.PREFIX + "1"):
        assert found(box, typed) == [], typed


@given(st.integers(1, 200_000), st.data())
def test_a_slips_check_digit_catches_a_wrong_digit_and_a_swap(number, data):
    digits = slip.short_id("box", number).replace("-", "")
    at, other = data.draw(st.integers(0, len(digits) - 2)), str(data.draw(st.integers(0, 9)))
    wrong = digits[:at] + other + digits[at + 1 :]
    swapped = digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :]
    assert slip.number_in("box", digits) == number
    assert all(slip.number_in("box", copy) is None for copy in {wrong, swapped} - {digits})


@given(st.text(max_size=40))
def test_every_word_of_any_name_has_a_skeleton(name):
    assert all(names.skeleton(word) in names.near(word) for word in names.words(name))


@pytest.mark.parametrize(
    ("name", "changes", "likely"),
    [
        ("Laxmi", {}, True),
        ("ಲಕ್ಷ್ಮಿ ದೇವಿ", {"born": date(1972, 1, 1)}, True),
        ("Lakshmi Bai", {"phone": "+915550012346", "born": date(1990, 1, 1)}, True),
        ("Lakshmi Devi", {"born": date(1995, 1, 1)}, False),
        ("Lakshmi Devi", {"sex": Sex.MALE}, False),
        ("Lakshmi Devi", {"phone": "5559999999", "place": "Elsewhere"}, False),
        ("Lakshmi Bai", {}, False),
        ("Sita", {"phone": "5550012346"}, False),
    ],
)
def test_a_likely_repeat_is_warned_of_and_a_namesake_is_not(box, name, changes, likely):
    register(box, "Lakshmi Devi", phone="5550012346", place="Hosur")
    assert bool(box.people.search.likely_same(details(name, **changes))) == likely


def test_a_correction_is_a_new_record_and_the_search_follows_it(box):
    person = register(box, "Sita")
    box.people.correct(person.stamp.id, details("Geeta"))
    assert (found(box, "sita"), found(box, "gita")) == ([], ["Geeta"])
    assert box.store.ledger.get(type(person), person.stamp.id) == person


def test_withdrawn_consent_stops_the_photos(box):
    visit_id = making.begin(box)
    box.people.set_consent(box.cases.get(visit_id).person.stamp.id, ())
    with pytest.raises(NotAllowed, match="withdrawn"):
        box.visits.capture(visit_id, "palate")


def screened(box):
    visit_id = making.begin(box)
    box.visits.capture(visit_id, "palate")
    box.visits.mark(visit_id, "palate", concerned=True)
    box.visits.finish(visit_id, concern=False)
    box.calls.record(visit_id, Event.AGREED)
    return box.cases.get(visit_id)


def test_erasure_leaves_a_tombstone_and_nothing_else_of_that_person_alone(box, data):
    kept, gone = screened(box), screened(box)
    box.people.correct(gone.person.stamp.id, details("Forgettable"))
    box.people.erase(gone.person.stamp.id)
    with pytest.raises(NotFound):
        box.cases.get(gone.id)
    tables = box.store.ledger.rows("SELECT name FROM sqlite_master WHERE type = 'table'")
    left = {table: str(box.store.ledger.rows(f"SELECT * FROM {table}")) for (table,) in tables}
    assert [table for table, rows in left.items() if gone.id in rows or "orget" in rows] == [
        "tombstones"
    ]
    assert {path.stem for path in data.glob("images/*/*")} == {kept.captures[0].stamp.id}
    assert check.check(box.store) == check.Report([kept.id])
    assert box.store.ledger.newest(Tombstone).number == 2
    assert register(box, "Next").number == 3


def test_an_erasure_cut_short_is_finished_at_the_next_start(boot, data, monkeypatch):
    box = boot()
    person_id = screened(box).person.stamp.id
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):  # noqa: PT012
        patch.setattr(Images, "delete", lambda *_: 1 / 0)
        box.people.erase(person_id)
    assert list(data.glob("images/*/*"))
    boot()
    assert not list(data.glob("images/*/*"))


@pytest.mark.parametrize("power_cut", [False, True])
def test_images_whose_record_never_committed_go_and_no_others(boot, data, monkeypatch, power_cut):
    box = boot()
    saved = box.visits.capture(visit_id := making.begin(box), "palate")
    box.clerk.stamp = lambda *_: 1 / 0
    with monkeypatch.context() as patch:
        if power_cut:
            patch.setattr(Images, "delete", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            box.visits.capture(visit_id, "lips")
    assert len({path.stem for path in data.glob("images/*/*")}) == 1 + power_cut
    boot()
    assert {path.stem for path in data.glob("images/*/*")} == {saved.stamp.id}
