"""Small file systems that can really be filled. Only this process and its children see them."""

import ctypes
import errno
import os
from functools import cache

from . import cli

CLONE_NEWNS = 0x20000


def available():
    return cli.run("unshare", "--mount", "true").code == 0


@cache
def _enter_private_namespace():
    libc = ctypes.CDLL(None, use_errno=True)
    assert libc.unshare(CLONE_NEWNS) == 0, os.strerror(ctypes.get_errno())
    cli.run("mount", "--make-rprivate", "/").succeeded()


class Disk:
    def __init__(self, path):
        _enter_private_namespace()
        path.mkdir(exist_ok=True)
        options = "size=64m,mode=755"
        cli.run("mount", "--no-mtab", "-t", "tmpfs", "-o", options, "tmpfs", path).succeeded()
        self.path = path
        self._ballast = path / "ballast"

    def fill(self):
        with self._ballast.open("wb", buffering=0) as ballast:
            try:
                ballast.write(bytes(64 << 20))
                ballast.write(bytes(1 << 20))
            except OSError as error:
                assert error.errno == errno.ENOSPC, error
        assert os.statvfs(self.path).f_bfree < 16, "the disk is not full"

    def make_room(self):
        self._ballast.unlink()

    def remove(self):
        cli.run("umount", "--no-mtab", self.path).succeeded()
