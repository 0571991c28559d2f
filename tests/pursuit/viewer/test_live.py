import json
import signal
import socket
import subprocess
import sys
from io import BytesIO
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import msgspec
import pytest
from playwright.sync_api import expect

from pursuit import PursuitError
from pursuit.recording.reader import read_recording, read_stream
from pursuit.recording.sinks import MemorySink
from pursuit.viewer import LiveView
from pursuit.viewer.frames import frames_of
from support.recordings import play_into


def get(url):
    with build_opener(ProxyHandler({})).open(url) as reply:
        return reply.read()


def entries_of(**settings):
    memory = MemorySink()
    play_into([memory], **settings)
    return memory.entries


def test_the_page_follows_a_match_as_it_is_played(page):
    header, *steps, end = entries_of(steps=12)
    with LiveView() as view:
        page.goto(view.url)
        expect(page.locator("#waiting")).to_contain_text("Waiting for the match")
        for entry in header, *steps[:4]:
            view.write(entry, first=entry is header)
        expect(page.locator("#step")).to_have_text("3")
        expect(page.locator("#live")).to_have_text("Live")

        page.get_by_label("Speed").select_option("16")
        for entry in *steps[4:], end:
            view.write(entry, first=False)
        expect(page.locator("#step")).to_have_text("12")
        expect(page.locator("#live")).to_have_text("Match over")
    page.keyboard.press("Home")
    expect(page.locator("#step")).to_have_text("0")


def test_the_page_starts_over_when_the_run_does(page):
    with LiveView() as view:
        for n, entry in enumerate(entries_of(steps=9, label="first")[:-1]):
            view.write(entry, first=n == 0)
        page.goto(view.url)
        expect(page.locator("h1")).to_contain_text("first")
        play_into([view], steps=3, label="second")
        expect(page.locator("h1")).to_contain_text("second")
        expect(page.locator("#live")).to_have_text("Match over")


def test_play_watch_serves_the_match_until_it_is_stopped(page, tmp_path):
    options = "--agent member --seed dev --set steps=40 --json --watch --linger inf --record"
    command = [sys.executable, "-m", "pursuit", "play", *options.split(), tmp_path / "m.rec"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as play:
        try:
            url = play.stderr.readline().split()[-1]
            score = json.loads(play.stdout.readline())["results"][0]["mean"]  # with nobody watching
            page.goto(url)
            expect(page.locator("#live")).to_have_text("Match over")
            expect(page.locator("#all-captures")).to_have_text(f"/ {score:.0f}")
        finally:
            play.send_signal(signal.SIGTERM)

    assert urlsplit(url).hostname == "127.0.0.1"
    assert play.returncode == 0
    assert read_recording(tmp_path / "m.rec").score == score


def test_the_feed_gives_the_frames_of_the_replay_in_parts_and_no_seed():
    with LiveView() as view:
        play_into([view], steps=600, seed="dev-hush")
        replies, frames = [], []
        while not (replies and replies[-1]["over"]):
            replies.append(json.loads(get(f"{view.url}feed?from={len(frames)}")))
            frames += replies[-1]["frames"]
    replay = frames_of(read_stream(BytesIO(b"".join(view.entries))), slice(None), 600)

    assert frames == json.loads(msgspec.json.encode(replay))
    assert len(replies) == 3 and "dev-hush" not in str(replies)


def test_nothing_is_served_without_this_launchs_token():
    with LiveView() as view, LiveView() as other:
        root = view.url.removesuffix(f"{view.token}/")
        for path in "", "feed", f"{other.token}/feed", f"{view.token[:-1]}/":
            with pytest.raises(HTTPError, match="403"):
                get(root + path)
        assert get(view.url.rstrip("/")) == get(view.url)
        with pytest.raises(HTTPError, match="404"):
            get(f"{view.url}feed?from=-1")


def test_viewers_that_stall_hold_up_neither_the_match_nor_each_other():
    with LiveView() as view:
        address = "127.0.0.1", urlsplit(view.url).port
        with socket.create_connection(address), socket.create_connection(address) as deaf:
            deaf.sendall(f"GET /{view.token}/ HTTP/1.0\r\n\r\n".encode())
            outcome, _ = play_into([view], steps=50)
            news = json.loads(get(f"{view.url}feed"))

    assert news["over"] and news["frames"][-1]["score"] == outcome.scores[0]


def test_an_address_that_cannot_be_served_is_a_clear_error():
    with LiveView() as view, pytest.raises(PursuitError, match="already in use"):
        LiveView(f"127.0.0.1:{urlsplit(view.url).port}")
    with pytest.raises(PursuitError, match="HOST:PORT"):
        LiveView("localhost")
