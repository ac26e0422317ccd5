import socket
from pathlib import Path

import numpy as np
import pytest

from oralume.drivers import handover


@pytest.fixture
def passed():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        yield lambda image: handover.receive(ours, handover.send(theirs, image))


def counted(start):
    image = handover.blank((6, 8, 3), np.uint16)
    image[:] = np.arange(start, start + image.size).reshape(image.shape)
    return image


@pytest.mark.parametrize(
    "part",
    [lambda a: a, lambda a: a[2:], lambda a: a[::-1, ::2], lambda a: a.astype(np.uint8)],
    ids=["whole", "cropped", "strided", "ordinary"],
)
def test_an_image_arrives_as_it_was_and_outlasts_later_ones(passed, part):
    arrived = [passed(part(counted(start))) for start in range(5)]
    for start, image in enumerate(arrived):
        np.testing.assert_array_equal(image, part(counted(start)), strict=True)


def test_nothing_is_left_of_an_image_that_nobody_holds(passed):
    def held():
        files = [each.readlink() for each in Path("/proc/self/fd").iterdir() if each.exists()]
        return f"{files}{Path('/proc/self/maps').read_text()}".count("memfd:frame")

    before, image = held(), passed(counted(0))
    assert held() > before
    del image
    assert held() == before
