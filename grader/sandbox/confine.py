"""A scratch folder, and the two ways to keep a process to it and to what it may read."""

import ctypes
import os
import shutil
import stat
import struct
import sys
import tempfile
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs, get_supported_scope

from grader.sandbox.library import DataFile, around, copy_data
from grader.sandbox.syscalls import libc

NOBODY = 65534
_READ = AccessFs.READ_FILE | AccessFs.READ_DIR
_ON_FILES = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
_SCRATCH = (
    (_READ | _ON_FILES | AccessFs.REFER)
    | (AccessFs.MAKE_REG | AccessFs.MAKE_DIR)
    | (AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR)
)
_CAPABILITIES_V3 = 0x20080522
_CAP_DAC_OVERRIDE = 0b10


class Workdir:
    """Holds one process at a time. It is used again only if that left nothing behind."""

    # Set when the process sees only this folder, so that modules must be copied into it.
    chroot = ""

    def __init__(
        self, roots: tuple[str, ...], hidden: tuple[str, ...], data: tuple[DataFile, ...]
    ) -> None:
        self.hidden, self.data = hidden, data
        self.folder = tempfile.mkdtemp(prefix="grader-sandbox-", dir=Path.cwd())
        # In a chroot, the private folder above `root` keeps out other processes of the same user.
        self.root = f"{self.folder}/root"
        self.scratch = f"{self.root}/.scratch"
        Path(self.scratch).mkdir(parents=True)
        # Whatever is inside the scratch folder can be written, so it only links to the data.
        self.links = {file.top: f"../.data/{file.top}" for file in data}
        try:
            copy_data(data, Path(self.root, ".data"))
        except OSError:
            shutil.rmtree(self.folder)
            raise
        for name, target in self.links.items():
            Path(self.scratch, name).symlink_to(target)

    def is_unused(self) -> bool:
        with suppress(OSError):
            # Not pathlib: every page that the server touches after a fork has to be copied.
            entries = os.listdir(self.scratch)  # noqa: PTH208
            return self.links == {
                name: str(Path(self.scratch, name).readlink()) for name in entries
            }
        return False

    def enter(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """Closes any descriptor that this process holds for the workdir."""

    def remove(self) -> None:
        self.close()
        # Student code chooses the depth, and shutil.rmtree gives up on a deep tree.
        with suppress(OSError):
            try:
                for folder in (self.scratch, self.root, self.folder):
                    Path(folder).rmdir()
            except OSError:
                os.waitpid(os.posix_spawnp("rm", ["rm", "-rf", self.folder], {}), 0)


class LandlockWorkdir(Workdir):
    def __init__(
        self, roots: tuple[str, ...], hidden: tuple[str, ...], data: tuple[DataFile, ...]
    ) -> None:
        super().__init__(roots, hidden, data)
        version = landlock.get_abi_version()
        self._known = get_supported_fs(version)
        handled = landlock.RulesetAttr(self._known, 0, get_supported_scope(version))
        self._rules = landlock.create_ruleset(handled)
        for root in (*roots, "/etc/ld.so.cache", "/dev/urandom"):
            for piece in around(Path(root), hidden):
                self._allow(piece, _READ)
        self._allow(Path(self.root, ".data"), _READ)
        self._allow(Path(os.devnull), _ON_FILES)
        self._allow(Path(self.scratch), _SCRATCH)

    def _allow(self, path: Path, access: AccessFs) -> None:
        with suppress(FileNotFoundError, PermissionError):
            descriptor = os.open(path, os.O_PATH)
            if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
                access &= _ON_FILES
            rule = landlock.PathBeneathAttr(access & self._known, descriptor)
            landlock.add_rule(self._rules, rule)
            os.close(descriptor)

    def enter(self) -> None:
        os.chdir(self.scratch)
        landlock.restrict_self(self._rules, None)

    def close(self) -> None:
        os.close(self._rules)


class ChrootWorkdir(Workdir):
    """For root without Landlock: an unprivileged user whose whole world is this folder."""

    def __init__(
        self, roots: tuple[str, ...], hidden: tuple[str, ...], data: tuple[DataFile, ...]
    ) -> None:
        super().__init__(roots, hidden, data)
        self.chroot = self.root
        Path(self.chroot, "dev").mkdir()
        with suppress(OSError):
            os.mknod(self.chroot + os.devnull, stat.S_IFCHR, os.makedev(1, 3))
            Path(self.chroot + os.devnull).chmod(0o666)

    def enter(self) -> None:
        os.chown(self.scratch, NOBODY, NOBODY)
        os.chroot(self.chroot)
        os.chdir("/.scratch")
        os.setgroups([])
        os.setresgid(NOBODY, NOBODY, NOBODY)
        os.setresuid(NOBODY, NOBODY, NOBODY)


def strongest_kind(use_landlock: bool) -> type[Workdir]:
    """Prepares this process for the strongest confinement on offer, or raises OSError."""
    with suppress(landlock.LandlockError):
        if use_landlock and landlock.get_abi_version():
            _drop_capabilities()
            _keep_listings()
            return LandlockWorkdir
    if os.geteuid() != 0:
        raise OSError("this kernel has no Landlock, and the grader is not running as root")
    return ChrootWorkdir


def _drop_capabilities() -> None:
    """Root keeps only the power to read a Python that was installed in someone's home."""
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITIES_V3, 0))
    held = (ctypes.c_uint32 * 6)()
    libc.capget(header, held)
    kept = held[0] & _CAP_DAC_OVERRIDE
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "cannot drop capabilities")


def _keep_listings() -> None:
    """A folder that holds a hidden one cannot be listed later, so imports rely on this listing."""
    PathFinder.find_spec("_")
    for path in sys.path:
        if finder := sys.path_importer_cache.get(path):
            # Python has no setting that keeps a finder's listing, so this one is overridden.
            vars(finder)["invalidate_caches"] = lambda: None
