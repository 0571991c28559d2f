"""Running the `pursuit` command as a user does."""

import json
import subprocess
import sys


def pursuit(*arguments, **options):
    command = [sys.executable, "-P", "-m", "pursuit", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def pursuit_json(*arguments, **options):
    done = pursuit(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
