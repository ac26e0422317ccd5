"""Each target sets up once, and yields a function that tries one damaged input.

An input may be taken, or refused with an OralumeError. Whatever is taken must not spoil later use.
"""

import io
import json
import re
import uuid
import zipfile
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

from oralume.exchange import parcel, stick
from oralume.exchange.messages import Notice, Reply, Request
from oralume.exchange.seal import Kind, Sealed
from oralume.firmware import export as from_box
from oralume.firmware import protocols, settings
from oralume.firmware.sync import by_stick, tie
from oralume.firmware.sync.conversation import Conversation
from oralume.firmware.sync.packing import Packer
from oralume.hub import export as from_hub
from oralume.hub import settings as hub_settings
from oralume.hub.chores import Chores
from oralume.hub.errors import Unavailable
from oralume.hub.web import app as hub_app
from oralume.models import bundle
from oralume.models.vetting import vetted
from oralume.screening.errors import OralumeError
from oralume.screening.person import Use
from oralume.screening.records import Event
from oralume.webui import app as box_app
from tests.fuzz import mutations
from tests.support import making
from tests.support.programme import REFER, URGENT, Programme
from tests.support.visiting import Visitor

EVERYTHING = ("specialist", "manager", "admin")
UNLIMITED = "[web]\nrequests_per_minute = 100000000\n"


def sealed(kind, clinic, text, tail=b""):
    box, body = clinic.box, SimpleNamespace(model_dump_json=lambda: text)
    key = tie.read(box.store.ledger).key
    return Sealed.of(kind, uuid.UUID(box.store.box_id).bytes, key, body, tail)


def renewed(text, case):
    """With new ids, so that it is not passed over as a repeat."""
    records = (case.person, case.consent, case.visit, *case.records, *case.reviews)
    ids = {each.stamp.id: str(uuid.uuid4()) for each in records}
    return re.sub("|".join(ids), lambda found: ids[found[0]], text), ids[case.id]


def hub_visitor(programme):
    programme.restart(UNLIMITED)
    programme.account("Everything", EVERYTHING, password=True)
    site = hub_app.create(programme.hub, Chores(programme.hub))
    site.testing, visitor = True, Visitor(site)
    visitor.sign_in("Everything")
    return site, visitor


def box_client(clinic):
    site = box_app.create(clinic.station, demo=True)
    site.config.update(TESTING=True, WTF_CSRF_ENABLED=False)
    return site, site.test_client()


def requests(folder):
    with closing(Programme(folder)) as programme:
        clinic, (_, visitor) = programme.clinic(), hub_visitor(programme)
        case = clinic.screen(REFER, tuple(Use))
        clinic.box.calls.record(case.id, Event.CANCER)
        records, small, *_ = Packer(clinic.box).batches(3000)
        small.notices, small.parcels = records.notices, records.parcels
        talk = Conversation(clinic.box)
        request, tail = talk.ask(small, 999, True).open(talk.tie.key, Kind.REQUEST, Request)

        def attempt(chance):
            text, visit_id = renewed(request.model_dump_json(), case)
            damaged = json.dumps(mutations.of_json(json.loads(text), chance))
            content = sealed(Kind.REQUEST, clinic, damaged, tail).content
            try:
                programme.answer(
                    Sealed.read(
                        chance.choice([content] * 9 + [mutations.of_bytes(content, chance)])
                    )
                )
            except Unavailable:
                raise
            except OralumeError:
                return
            for page in ("/queue", "/dashboard", f"/cases/{visit_id}"):
                assert visitor.get(page).status_code in (200, 404)

        yield attempt
        for format in ("csv", "fhir"):
            from_hub.source(programme.hub).write(format, True, folder)


def sticks(folder):
    """The hub's replies, which a box hears in the same way from a stick as from the network."""
    with closing(Programme(folder)) as programme:
        clinic = programme.clinic()
        case, (_, client) = clinic.screen(REFER), box_client(clinic)
        clinic.sync()
        programme.review(case, URGENT)
        case, box = programme.held(case).case, clinic.box
        news = [
            {"parcel": parcel.Parcel(case, None).as_consented().to_wire()},
            {"review": parcel.REVIEW.dump_python(case.reviews[0], mode="json")},
            {"wanted": case.id},
            {
                "notice": Notice(person_id=case.visit.person_id, consent=case.consent).model_dump(
                    mode="json"
                )
            },
        ]
        clinic.box.outbox.post(case, with_images=True)
        talk = Conversation(box)
        answer = programme.answer(talk.ask(list(Packer(box).batches(10**6))[1], 0, False))
        reply = json.loads(answer.open(talk.tie.key, Kind.REPLY, Reply)[0].model_dump_json())
        reply["progress"] = reply["progress"][:2]
        tray = stick.tray(folder, box.store.box_id)

        def attempt(chance):
            tie.save(box.store.ledger, talk.tie)
            text, visit_id = renewed(json.dumps(reply | {"news": news}), case)
            # Counters are unique on a box, so each try brings an epoch of its own.
            text = text.replace('"epoch": 1', f'"epoch": {chance.randrange(2**40)}')
            damaged = json.dumps(mutations.of_json(json.loads(text), chance))
            content = sealed(Kind.REPLY, clinic, damaged).content
            tray.mkdir(parents=True, exist_ok=True)
            (tray / "1.answer").write_bytes(
                chance.choice([content] * 4 + [mutations.of_bytes(content, chance)])
            )
            with suppress(OralumeError):
                by_stick._take(box, tray)
            for page in ("/", "/calls", "/visits", f"/visits/{visit_id}"):
                assert client.get(page).status_code in (200, 303, 404)

        yield attempt
        from_box.write(box, "fhir", True, folder)
        assert clinic.screen().result


def bundles(folder):
    shipped = bundle.read("default")
    whole, manifest = shipped.to_bytes(), shipped.manifest.model_dump(mode="json")
    manifest |= {"figures": {}, "vectors": manifest["vectors"][:1]}
    manifest["training_data"] |= {"files": [], "patients": []}

    def attempt(chance):
        parts, kind = [json.dumps(manifest), shipped.network], chance.randrange(3)
        if kind == 0:
            parts[0] = json.dumps(mutations.of_json(manifest, chance))
        elif kind == 1:
            parts[1] = mutations.of_bytes(shipped.network, chance)
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, part in zip(("manifest.json", "network.tflite"), parts, strict=True):
                archive.writestr(name, part)
        content = mutations.of_bytes(whole, chance) if kind == 2 else packed.getvalue()
        with suppress(OralumeError):
            vetted(bundle.parse(content, "file"), allow_simulated=True)

    yield attempt


def settings_files(folder):
    def as_toml(value):
        if isinstance(value, dict):
            pairs = (f"{json.dumps(k)} = {as_toml(v)}" for k, v in value.items() if v is not None)
            return "{" + ", ".join(pairs) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(map(as_toml, value)) + "]"
        return json.dumps(value).replace("NaN", "nan")

    hub = hub_settings.Settings(
        web={"address": "hub.example"}, dhis2={"elements": {"cancer": "A" * 11}}
    )
    cheeks = {"sites": ["a", "b"], "opposites": [["a", "b"]], "scored": True}
    kinds = {
        settings: settings.Settings().model_dump(),
        hub_settings: hub.model_dump(),
        protocols: {"cheeks": cheeks},
    }

    def attempt(chance):
        module, values = chance.choice(list(kinds.items()))
        damaged = mutations.of_json(values, chance)
        sections = damaged.items() if isinstance(damaged, dict) else [("model", damaged)]
        content = "".join(f"{name} = {as_toml(value)}\n" for name, value in sections).encode()
        Path(folder, module.FILE_NAME).write_bytes(
            chance.choice([content, content, mutations.of_bytes(content, chance)])
        )
        with suppress(OralumeError):
            module.read(folder)

    yield attempt


def forms(folder):
    """Every route of the box and the hub, with its own page's fields, of which a few are odd."""
    with closing(Programme(folder)) as programme:
        clinic, (hub_site, visitor) = programme.clinic(), hub_visitor(programme)
        case, (box_site, client) = clinic.screen(REFER), box_client(clinic)
        clinic.sync()
        usual = {"visit_id": [case.id, making.begin(clinic.box)], "site": ["left_cheek"]}
        usual |= {"person_id": [case.person.stamp.id], "worker_id": ["demo"], "kind": ["white"]}
        usual["capture_id"] = [case.captures[0].stamp.id]
        # These would end the session or the records, or call the address that was typed.
        spared = re.compile("sign-out|lock|erase|roles|revoke|enrol|sign-in|static")
        routes = [
            (site, rule)
            for site in (hub_site, box_site)
            for rule in site.url_map.iter_rules()
            if not spared.search(rule.rule)
        ]

        def attempt(chance):
            def value(plain):
                odd = chance.choice(mutations.ODD_TEXT).replace("\ud800", "\ufffd")
                return chance.choice(plain) if plain and chance.random() < 0.8 else odd

            site, rule = chance.choice(routes)
            browser = visitor.client if site is hub_site else client
            path = re.sub(
                r"<(?:[^>]*:)?(\w+)>",
                lambda found: quote(value(usual.get(found[1])), ""),
                rule.rule,
            )
            query = {name: value([""]) for name in chance.sample(QUERIES, 2)}
            page = browser.get(path, query_string=query)
            fields = FIELDS.copy()
            for name, rest in re.findall(
                r'name="([\w-]+)"([^>]*)', page.get_data().decode("latin-1")
            ):
                fields[name] = [*fields.get(name, []), *re.findall(r'value="([^"]*)"', rest)]
            sent = {name: value(plain) for name, plain in fields.items()}
            answer = (
                visitor.post(path, **sent) if site is hub_site else client.post(path, data=sent)
            )
            assert max(page.status_code, answer.status_code) < 500 or "preview" in path

        yield attempt


QUERIES = (
    "page",
    "typed",
    "day",
    "next",
    "after",
    "before",
    "place",
    "month",
    "state",
    "due",
    "seen",
)
FIELDS = {"name": ["Test"], "age": ["40"], "model": [], "visit": [], "one": [], "other": []}
TARGETS = {each.__name__: each for each in (requests, sticks, bundles, settings_files, forms)}
