"""Finding the class of a user's Python agent."""

import importlib
import importlib.util
import inspect
import sys
import traceback
from pathlib import Path
from types import ModuleType

from pursuit.protocols.errors import PursuitError


def load_class(source: str, name: str | None = None) -> type:
    """The agent class in a .py file or a module: the one named, or else its only one."""
    try:
        module = run_file(Path(source)) if source.endswith(".py") else _import(source)
    except Exception as error:
        raise PursuitError(f"cannot load {source}:\n{users_traceback(error)}") from None
    classes = {key: value for key, value in vars(module).items() if _is_agent(value)}
    own = [key for key, value in classes.items() if value.__module__ == module.__name__]
    found = [name] if name in classes else [] if name else own or list(classes)
    if not found:
        raise PursuitError(
            f"{source} has no class {f'{name} ' if name else ''}with an `act(self, observation)` "
            "or `choose(self, history)` method"
        )
    if len(found) > 1:
        raise PursuitError(
            f"{source} has several agents ({', '.join(found)}): add one's name, as in :{found[-1]}"
        )
    agent_class: type = classes[found[0]]
    try:
        inspect.signature(agent_class).bind()
    except TypeError as error:
        raise PursuitError(f"{found[0]} in {source} must take no arguments: {error}") from None
    return agent_class


def users_traceback(error: BaseException) -> str:
    """The traceback without our frames and the import machinery's, which the user cannot mend."""
    report = traceback.TracebackException.from_exception(error)
    ours = str(Path(__file__).parent), "<frozen", str(Path(importlib.__file__).parent)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    return "".join(report.format()).rstrip()


def _is_agent(value: object) -> bool:
    return isinstance(value, type) and (hasattr(value, "act") or hasattr(value, "choose"))


def _import(module: str) -> ModuleType:
    sys.path.append(str(Path.cwd()))
    return importlib.import_module(module)


def run_file(path: Path) -> ModuleType:
    # Under a name of its own and last on the path, a file called random.py shadows nothing.
    # With a dot in that name, pickle would look for a package.
    name = f"pursuit_agent_{path.stem.replace('.', '_')}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.resolve().parent))
    spec.loader.exec_module(module)
    return module
