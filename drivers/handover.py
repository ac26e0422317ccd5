"""Images that pass from one process to another without being copied."""

import math
import mmap
import os
import socket
import weakref
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Form = tuple[tuple[int, ...], str]
"""An image's shape and type."""


class _Pages(mmap.mmap):
    descriptor: int


def blank(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """The kernel frees it once no process refers to it."""
    size, descriptor = math.prod(shape) * np.dtype(dtype).itemsize, os.memfd_create("frame")
    os.ftruncate(descriptor, size)
    pages = _Pages(descriptor, size, mmap.MAP_SHARED | mmap.MAP_POPULATE)
    pages.descriptor = descriptor
    weakref.finalize(pages, os.close, descriptor)
    return np.ndarray(shape, dtype, pages)


def send(channel: socket.socket, image: NDArray[Any]) -> Form:
    """A `blank` is given away, and must not be written to again. Any other image is copied."""
    if not isinstance(pages := image.base, _Pages):
        copy = blank(image.shape, image.dtype)
        copy[:] = image
        return send(channel, copy)
    socket.send_fds(channel, [b"."], [pages.descriptor])
    return image.shape, image.dtype.str


def receive(channel: socket.socket, form: Form) -> NDArray[Any]:
    _, (descriptor,), _, _ = socket.recv_fds(channel, 1, 1)
    try:
        return np.ndarray(*form, mmap.mmap(descriptor, 0))
    finally:
        os.close(descriptor)
