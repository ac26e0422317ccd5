"""Finding a person: as one types, or from the code on their slip."""

import re

import cv2
from flask import Blueprint, Response, render_template, request, url_for

from oralume.drivers.hardware import HardwareError
from oralume.models import pictures, pixels
from oralume.screening import slip
from oralume.webui import current
from oralume.webui.forms.base import MOST_LETTERS

blueprint = Blueprint("search", __name__, url_prefix="/find")

_SHOWN = 9


@blueprint.get("")
def find() -> str:
    return render_template("find.html")


@blueprint.get("/matches")
def matches() -> str:
    box, typed = current.box(), request.args.get("typed", "")[:MOST_LETTERS]
    people = box.people.search.find(typed, _SHOWN)
    box.clerk.saw(person.number for person in people)
    is_id = slip.scanned(typed) or re.fullmatch(r"\d{3} ?\d{4,5} ?\d", typed.strip())
    return render_template("parts/matches.html", people=people, typed=typed.strip(), is_id=is_id)


@blueprint.get("/scan")
def scan() -> str:
    return render_template("scan.html")


@blueprint.get("/scan/preview")
def scanning() -> Response:
    box = current.box()
    try:
        image = pictures.with_blue(current.station().probe.preview(0, "slip"))
    except HardwareError:
        return Response(status=503)
    text, _, _ = cv2.QRCodeDetector().detectAndDecode(pixels.srgb(image)[..., 1].copy())
    number = slip.number_in(box.store.box_id, text)
    person = box.cases.numbered(number) if number else None
    headers = {"X-Hint": "unknown" if text else "looking"}
    if person:
        headers["X-Found"] = url_for("people.person", person_id=person.stamp.id)
    return Response(pictures.jpeg(image), 200, headers, "image/jpeg")
