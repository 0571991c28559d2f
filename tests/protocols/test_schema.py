import json
import re
from pathlib import Path
from typing import get_args

import pytest
from jsonschema import Draft202012Validator

from pursuit import evaluate, load_scenario
from pursuit.broker.lines import as_line
from pursuit.launching.loopback import Loopback
from pursuit.protocols import messages
from pursuit.protocols.schema import schema

DOCS = Path(__file__).parents[2] / "docs"
PUBLISHED = json.loads((DOCS / "protocol.schema.json").read_text())
SPECIFICATION = (DOCS / "protocol.md").read_text()


def shape(node):
    """Without the wording, which may be improved without a new schema."""
    if isinstance(node, dict):
        return {key: shape(value) for key, value in node.items() if key != "description"}
    return list(map(shape, node)) if isinstance(node, list) else node


def validator(direction):
    return Draft202012Validator({"$defs": PUBLISHED["$defs"], "$ref": f"#/$defs/{direction}"})


def test_the_published_schema_is_current():
    mend = "python -m pursuit.protocols.schema > docs/protocol.schema.json"

    assert shape(PUBLISHED) == shape(json.loads(json.dumps(schema()))), mend


def test_the_specification_names_every_message_field_and_error():
    definitions = PUBLISHED["$defs"].values()
    fields = {field for one in definitions for field in one.get("properties", ())}
    types = {kind.__name__.lower() for kind in get_args(messages.ToAgent | messages.FromAgent)}
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", SPECIFICATION))))

    assert fields | types | set(get_args(messages.ErrorCode)) <= named


def test_the_specifications_example_follows_the_schema():
    lines = re.findall(r"^(agent|world): (\{.*)$", SPECIFICATION, re.MULTILINE)

    assert len(lines) > 5
    for sender, line in lines:
        validator("FromAgent" if sender == "agent" else "ToAgent").validate(json.loads(line))


@pytest.mark.parametrize("preset", ["herding", "classic", "leading"])
def test_what_the_world_really_sends_follows_the_schema(preset, monkeypatch):
    class Idle:
        speak = act = choose = lambda self, seen: 0

    def send(self, player, message):
        sent.append(json.loads(as_line(message)))
        deliver(self, player, message)

    sent, deliver = [], Loopback.send
    monkeypatch.setattr(Loopback, "send", send)
    settings = {"steps": 3} if preset != "leading" else {}
    evaluate(load_scenario(preset, settings), Idle, 1, "dev")

    assert sent and all(map(validator("ToAgent").is_valid, sent))
    assert not validator("ToAgent").is_valid(sent[0] | {"id": "one"})
