"""A camera in its own process, so that a library which blocks for ever holds nobody up."""

import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

from numpy.typing import NDArray

from oralume.drivers import handover
from oralume.drivers.child import Child
from oralume.drivers.hardware import Camera, Exposure, Frame, HardwareError, StuckCamera

_OPEN_S = 4.0
_CALL_S = 1.0
_STUCK_S = 20.0


class IsolatedCamera:
    """Each `open` starts a new process, which also makes libcamera look for cameras again."""

    def __init__(self, make: Callable[[], Camera]) -> None:
        self._make = make
        self._child: Child | None = None
        self._killed: tuple[subprocess.Popen[bytes], float] | None = None

    def open(self, exposure: Exposure) -> Exposure:
        self.close()
        if self._killed and self._killed[0].poll() is None:
            if time.monotonic() - self._killed[1] > _STUCK_S:
                raise StuckCamera("the camera is stuck inside the kernel")
            raise HardwareError("the camera has not been let go yet")
        ours, theirs = socket.socketpair()
        with ExitStack() as unless_started, theirs:
            unless_started.enter_context(ours)
            shared = theirs.fileno()
            self._child = Child("camera", partial(_Served, self._make, shared), (shared,))
            self._frames = ours
            unless_started.pop_all()
        aimed: Exposure = self._call("open", exposure, timeout_s=_OPEN_S)
        return aimed

    def request(self, exposure: Exposure) -> Exposure:
        aimed: Exposure = self._call("request", exposure)
        return aimed

    def next_frame(self, timeout_s: float, flush_ns: int = 0) -> Frame:
        frame: Frame = self._call("next_frame", timeout_s, flush_ns, timeout_s=timeout_s + 0.3)
        return frame

    def pixels(self, preview: bool = False) -> NDArray[Any]:
        form = self._call("share", preview)
        return handover.receive(self._frames, form)

    def close(self) -> None:
        if self._child:
            self._child.stop()
            self._frames.close()
            self._killed, self._child = (self._child.process, time.monotonic()), None

    def _call(self, method: str, *arguments: Any, timeout_s: float = _CALL_S) -> Any:
        if self._child is None:
            raise HardwareError("the camera is not open")
        return self._child.call(method, *arguments, timeout_s=timeout_s)


class _Served:
    """The child's side."""

    def __init__(self, make: Callable[[], Camera], shared: int) -> None:
        self._camera = make()
        self._frames = socket.socket(fileno=shared)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._camera, name)

    def share(self, preview: bool) -> handover.Form:
        return handover.send(self._frames, self._camera.pixels(preview))
