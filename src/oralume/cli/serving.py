"""What serving a box and serving a hub have in common."""

import gc
import logging
import os
import socket

from flask import Flask

from oralume.screening.errors import OralumeError


def listening(host: str, port: int) -> socket.socket:
    # Requests that wait their turn are no trouble.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise OralumeError(
            f"cannot use port {port} of {host} ({cause}): choose another with --port"
        ) from error


def warm(app: Flask) -> None:
    """So that no page is slow the first time, and no press waits for a full garbage collection."""
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)
    gc.freeze()
