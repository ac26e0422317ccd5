"""`oralume run`."""

import logging
import os
import signal
import socket
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import click
import cv2
from waitress.server import create_server
from werkzeug.serving import make_server

from oralume.cli import hardware as real
from oralume.cli import heap, simulator
from oralume.cli.serving import listening, warm
from oralume.drivers.clock import SystemClock
from oralume.firmware import demo, monitor, settings, station
from oralume.screening.errors import OralumeError
from oralume.webui import app, breakdown

_RETRY_S = 10

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Start:
    simulation: simulator.Options | None
    as_demo: bool
    data: Path
    passphrase: str | None


def run(start: Start, port: int, stay_up: bool) -> None:
    heap.share_between_threads()
    heap.reuse(largest_mb=3, spare_mb=12)
    # Leaving by an exception is what puts the lights out and closes the store.
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, lambda *_: sys.exit())
    with listening("127.0.0.1", port) as listener:
        while True:
            try:
                sys.exit(_serve(start, listener))
            except (OralumeError, OSError) as error:
                if not stay_up:
                    raise
                _explain(start, listener, error)


def _serve(start: Start, listener: socket.socket) -> int:
    """Returns the exit status."""
    chosen, endings = settings.read(start.data), [0]
    cv2.setNumThreads(chosen.model.threads)

    def end(ending: monitor.Ending) -> None:
        endings.append(ending)
        os.kill(os.getpid(), signal.SIGTERM)

    if start.simulation:
        rig = simulator.rig(start.simulation, SystemClock(), chosen)
        signal.signal(signal.SIGUSR1, lambda *_: rig.panel.press())
    hardware = rig.hardware if start.simulation else real.real(chosen)
    with station.running(start.data, hardware, chosen) as running:
        if start.as_demo:
            demo.opened(running)
        elif start.passphrase:
            running.open(start.passphrase)
        else:
            running.resume()
        running.start_sync()
        screen = app.create(running, start.as_demo)
        threading.Thread(target=warm, args=(screen,), daemon=True).start()
        server = create_server(
            screen, sockets=[listener], threads=12, max_request_body_size=app.MOST_BODY_BYTES
        )
        _announce(start, listener)
        with running.monitor.watching(end):
            server.run()
    return endings[-1]


def _explain(start: Start, listener: socket.socket, error: Exception) -> None:
    """A worker has no journal to read, so for a while the screen says why the box did not start."""
    log.error("%s", error)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    screen = breakdown.create(start.data, start.simulation is not None, error)
    with make_server("127.0.0.1", 0, screen, threaded=True, fd=listener.fileno()) as server:
        _announce(start, listener)
        server.timeout, until = 1, time.monotonic() + _RETRY_S
        while time.monotonic() < until:
            monitor.notify("WATCHDOG=1")
            server.handle_request()


def _announce(start: Start, listener: socket.socket) -> None:
    kind, port = " (simulated)" if start.simulation else "", listener.getsockname()[1]
    click.echo(f"Oralume{kind} is at http://127.0.0.1:{port} with its data in {start.data}")
    monitor.notify("READY=1")
