"""The wire as a JSON Schema. `python -m pursuit.protocols.schema` prints it."""

import json
from typing import Any

import msgspec

from pursuit.protocols.messages import VERSION, FromAgent, ToAgent


def schema() -> dict[str, Any]:
    (to_agent, from_agent), definitions = msgspec.json.schema_components([ToAgent, FromAgent])
    directions = {"ToAgent": to_agent["anyOf"], "FromAgent": from_agent["anyOf"]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"The pursuit protocol, version {VERSION}",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in directions],
        "$defs": {name: {"anyOf": kinds} for name, kinds in directions.items()} | definitions,
    }


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1))
