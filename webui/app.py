"""Builds the Flask application."""

import secrets
import zlib

from babel.dates import get_timezone
from flask import Flask, Response, redirect, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import Babel
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.exceptions import HTTPException, SecurityError

from oralume.firmware.clerk import NotAllowed
from oralume.firmware.station import Station
from oralume.firmware.store import photos
from oralume.firmware.store.cases import NotFound
from oralume.firmware.store.errors import StoreError, unusable
from oralume.screening import slip, triage
from oralume.screening.protocol import CLOSE_UP
from oralume.webui import (
    breakdown,
    calls,
    capture,
    care,
    current,
    door,
    gate,
    home,
    hub,
    images,
    languages,
    people,
    results,
    search,
    start,
    status,
    supervisor,
    words,
)

MOST_BODY_BYTES = 64 * 1024

_PAGES = (
    calls,
    capture,
    care,
    door,
    home,
    hub,
    images,
    people,
    results,
    search,
    start,
    status,
    supervisor,
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none';"
    " form-action 'self'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_TROUBLES = {NotFound: 404, NotAllowed: 409}


def create(station: Station, demo: bool = False) -> Flask:
    """A `demo` signs its worker in by itself."""
    app = Flask(__name__)
    app.config.update(
        SECRET_KEY=secrets.token_bytes(32),
        # Browsers share cookies between ports, and two boxes may run side by side.
        SESSION_COOKIE_NAME=f"oralume-{zlib.crc32(bytes(station.data.resolve())):x}",
        SESSION_COOKIE_SAMESITE="Strict",
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=MOST_BODY_BYTES,
    )
    screen = current.Screen(station, demo, languages.saved(station.data))
    current.attach(app, screen)
    Babel(app, locale_selector=lambda: screen.language, timezone_selector=lambda: get_timezone())
    CSRFProtect(app)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        CLOSE_UP=CLOSE_UP,
        current=current,
        is_on_card=lambda *image: photos.is_on_card(current.box().store, *image),
        languages=languages.NAMES,
        short_id=lambda person: slip.short_id(current.box().store.box_id, person.number),
        site_outcome=triage.site_outcome,
        words=words,
    )
    for pages in _PAGES:
        app.register_blueprint(pages.blueprint)
    app.register_blueprint(hub.supervised)
    app.before_request(gate.guard)
    app.after_request(_protected)
    app.register_error_handler(SecurityError, lambda _: ("Unknown host\n", 400))
    app.register_error_handler(CSRFError, _stale)
    for kind in (HTTPException, *_TROUBLES):
        app.register_error_handler(kind, _trouble)
    for failure in (StoreError, OSError):
        app.register_error_handler(failure, _storage_failed)
    return app


def _protected(response: Response) -> Response:
    response.headers.update(_HEADERS)
    # The browser's cache is not encrypted.
    response.headers["Cache-Control"] = (
        "max-age=600" if request.endpoint == "static" else "no-store"
    )
    return response


def _stale(error: CSRFError) -> ResponseReturnValue:
    """A form from before a restart is shown again, and the page fills it in as it was."""
    return redirect(back, 303) if (back := gate.came_from()) else _trouble(error)


def _trouble(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        status = error.code or 500
    else:
        status = next(code for kind, code in _TROUBLES.items() if isinstance(error, kind))
    detail = str(error) if isinstance(error, NotAllowed) else None
    try:
        return render_template("trouble.html", status=status, detail=detail), status
    except StoreError as failure:
        return _storage_failed(failure)


def _storage_failed(error: Exception) -> tuple[str, int]:
    station = current.station()
    told = unusable(station.data, str(error.strerror)) if isinstance(error, OSError) else error
    return breakdown.page(told, station.hardware.simulated)
