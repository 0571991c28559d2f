from pathlib import Path

import pytest

from support.containers import sandbox_image  # noqa: F401
from support.tournament import by_name, hold

STARTERS = Path(__file__).parents[3] / "examples/agents"
# It forfeits, so that what it found is stored as its fault.
SURVEYOR = """
import os
from pathlib import Path

class Surveyor:
    def start(self, briefing):
        raise RuntimeError(
            f"files {{sorted(os.listdir(Path(__file__).parent))}},"
            f" tournament {{os.path.exists({folder!r})}},"
            f" interfaces {{[name for _, name in __import__('socket').if_nameindex()]}}"
        )

    def act(self, seen):
        return 4
"""


@pytest.mark.slow
def test_one_setting_puts_every_entrant_in_a_container_of_its_own(tmp_path, sandbox_image):  # noqa: F811
    files = {
        "class/ann.py": (STARTERS / "agent.py").read_text(),
        "class/bob/agent.py": "from tactics import Flanker",
        "class/bob/tactics.py": (STARTERS / "agent.py").read_text(),
        "class/cy.js": (STARTERS / "agent.js").read_text(),
        "class/surveyor.py": SURVEYOR.format(folder=str(tmp_path)),
    }
    keys = {"agents": ["class"], "withdraw_after": 1}
    housed = by_name(hold(tmp_path, files, sandbox={"image": sandbox_image}, **keys))
    local = by_name(hold(tmp_path, **keys))

    for name in "class/ann.py", "class/bob", "class/cy.js":
        assert (housed[name].by_team, housed[name].record.incidents) == (local[name].by_team, [])
    [inside], [outside] = (one["class/surveyor.py"].record.incidents for one in (housed, local))
    assert "files ['surveyor.py'], tournament False, interfaces ['lo']" in inside.example.detail
    assert "tournament True" in outside.example.detail
