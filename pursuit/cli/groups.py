"""Options that travel together. Typer has only flat parameters, so a dataclass's are spread out."""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Any


def spread(command: Callable[..., None]) -> Callable[..., None]:
    """`command`, with the fields of each dataclass that it takes in that parameter's place."""
    parameters = signature(command).parameters
    groups = {
        name: signature(parameters[name].annotation).parameters
        for name in parameters
        if is_dataclass(parameters[name].annotation)
    }

    @wraps(command)
    def gather(**given: Any) -> None:
        gathered = {
            name: parameters[name].annotation(**{field: given.pop(field) for field in fields})
            for name, fields in groups.items()
        }
        command(**given, **gathered)

    flat = [
        field.replace(kind=Parameter.KEYWORD_ONLY)
        for name, parameter in parameters.items()
        for field in (groups[name].values() if name in groups else [parameter])
    ]
    vars(gather)["__signature__"] = Signature(flat)
    return gather
