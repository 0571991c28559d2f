"""Fixtures for tests on a real Docker engine. Without one they skip, but never in CI."""

import os
import shutil
import subprocess
import time
from functools import cache
from pathlib import Path

import pytest

from pursuit.containers import DEFAULT_IMAGE

ROOT = Path(__file__).parents[2]
OFFLINE_BASE = "adhoc-pursuit-base"  # .ci/docker-setup makes it


def docker(*arguments, check=True):
    done = subprocess.run(["docker", *map(str, arguments)], capture_output=True, text=True)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done.stdout.strip()


def works(*command):
    return shutil.which(command[0]) and not subprocess.run(command, capture_output=True).returncode


def need(what, *command):
    if not works(*command):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this test needs {what}")


def eventually(condition, seconds=90):
    due = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < due, f"nothing came of {seconds} s of waiting"
        time.sleep(0.2)
    return found


def base_image():
    """The stand-in for the official Python image, where none can be pulled."""
    return OFFLINE_BASE if docker("images", "--quiet", OFFLINE_BASE) else ""


@cache
def _built(image, dockerfile):
    need("a Docker engine", "docker", "info")
    # Building compiles every kernel again, which is slow for whoever is only changing a test.
    if not os.environ.get("PURSUIT_TEST_PREBUILT"):
        offline = ["--network=host", f"--build-arg=BASE={OFFLINE_BASE}"] if base_image() else []
        docker("build", *offline, "--tag", image, "--file", ROOT / dockerfile, ROOT)
    return image


@pytest.fixture
def pursuit_image():
    return _built("adhoc-pursuit", "Dockerfile")


@pytest.fixture
def sandbox_image():
    _built("adhoc-pursuit", "Dockerfile")
    return _built(DEFAULT_IMAGE, "docker/sandbox.Dockerfile")
