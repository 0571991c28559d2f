"""The one way to compile a function, and the cache that keeps the machine code."""

import fcntl
import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core.caching import FunctionCache, InTreeCacheLocator
from numba.core.runtime import rtsys
from numba.extending import register_jitable
from numpy.typing import NDArray
from platformdirs import user_cache_path

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
F = TypeVar("F", bound=Callable[..., Any])

# No kernel is passed around as a value, which is all that the C wrapper would be for.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}

_IMPORT = re.compile(r"^from (pursuit\.[\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


def kernel(function: F) -> F:
    """Compile a loop that allocates nothing, so its arrays need no reference counts.

    Nothing checks bounds: validate before a kernel sees anything.
    """
    return _compiled(function, _nrt=False)


def inlined(function: F) -> F:
    """A kernel that is small and hot enough to copy into its callers."""
    return _compiled(function, _nrt=False, forceinline=True)


def inner(function: F) -> F:
    """A kernel that only other kernels call. It compiles far sooner, having no way in from Python.

    Called from Python, as in a test, it runs as the plain function that it is.
    """
    jitable: F = register_jitable(_nrt=False, **_OPTIONS)(function)
    return jitable


def spliced(function: F) -> F:
    """A part of one long kernel, which is compiled with its caller and not a second time alone."""
    return _compiled(function, _nrt=False, inline="always")


def allocating(function: F) -> F:
    """A kernel that makes arrays of its own."""
    return _compiled(function, _nrt=True)


def cache_folder() -> Path:
    return Path(os.environ.get("PURSUIT_CACHE") or user_cache_path("adhoc-pursuit"))


def _compiled(function: F, **options: object) -> F:
    users_locators = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{_Locator.__name__}"
    try:
        compiler = numba.njit(nogil=True, **_OPTIONS, **options)
        compiled: F = compiler(function)
        vars(compiled)["_cache"] = _Cache(function)
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = users_locators
    return compiled


class _Cache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: object, context: object) -> object:
        # Numba would first import its whole compiler, which is half of a process's start-up.
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(OSError):  # in a read-only folder, the code lasts as long as the process
            folder = Path(self.cache_path)
            folder.mkdir(parents=True, exist_ok=True)
            # Numba numbers a function's files, so two processes that saved different signatures at
            # once could leave one's code under the other's name.
            with (folder / "lock").open("a") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                super().save_overload(signature, result)


class _Locator(InTreeCacheLocator):  # type: ignore[misc]
    """Keys the cache by every source that a kernel can reach.

    Numba's own key is the kernel's file alone, so a changed callee would leave stale code. This
    one also reads from a folder that it cannot write to, as in a read-only container.
    """

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_Locator":
        locator = cls(function, file)
        # The code names its module, so a file that has moved needs a new entry.
        name = f"{function.__module__}-{_fingerprint(Path(file))}"
        locator._cache_path = str(cache_folder() / name)
        return locator


@cache
def _fingerprint(source: Path) -> str:
    reached, waiting = set(), [source]
    while waiting:
        if (file := waiting.pop()) not in reached:
            reached.add(file)
            waiting += _imported_by(file)
    texts = sorted(file.read_bytes() for file in reached)
    return hashlib.sha256(b"\0".join([numba.__version__.encode(), *texts])).hexdigest()[:20]


@cache
def _imported_by(source: Path) -> list[Path]:
    found = []
    for module, names in _IMPORT.findall(source.read_text(encoding="utf-8")):
        _, part, *inside = module.split(".")
        path = _folder_of(part).joinpath(*inside)
        found += [path.with_suffix(".py"), path / "__init__.py"]
        found += [path / f"{name}.py" for name in re.findall(r"\w+", names) if path.is_dir()]
    return [file for file in found if file.is_file()]


@cache
def _folder_of(part: str) -> Path:
    spec = find_spec(f"pursuit.{part}")
    assert spec and spec.origin
    return Path(spec.origin.removesuffix("__init__.py").removesuffix(".py"))
