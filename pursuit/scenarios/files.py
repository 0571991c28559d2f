"""Reading the TOML files that users write."""

import tomllib
from pathlib import Path
from typing import Any

from pursuit.protocols.errors import PursuitError


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise PursuitError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise PursuitError(f"{path} is not UTF-8, as TOML must be: save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PursuitError(f"{path} is not valid TOML: {error}") from None
