import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pursuit.broker.lines import Transcript
from pursuit.protocols.messages import MAX_FRAME, RATE, Act, Hello, Reply

HELLO = b'{"type": "hello", "protocol": 1}\n'
REPLY = b'{"id": 7, "answers": [2], "type": "reply"}\n'


def asked():
    transcript = Transcript(0.0)
    assert transcript.read(HELLO, 0.0) == [Hello(1)]
    transcript.write(Act(7, 1.0, []))
    return transcript


def messages(lines):
    return [line for line in lines if not isinstance(line, bytes)]


@pytest.mark.parametrize(
    "line",
    [b"thinking", b"3", b"{}", b'{"id": 7}', b"\xff\xfe{", b'{"type":"act","id":7}', HELLO[:-1]],
)
def test_a_line_that_is_no_message_is_a_print(line):
    assert asked().read(line + b"\n" + REPLY, 0.0) == [line + b"\n", Reply(7, [2])]


@pytest.mark.parametrize(
    "output", [b"..." + REPLY, b"at {1, 2} " + REPLY, REPLY * 2, REPLY[:-1] + b"\r\n"]
)
def test_a_reply_counts_once_whatever_is_printed_round_it(output):
    assert messages(asked().read(output, 0.0)) == [Reply(7, [2])]


@given(st.lists(st.integers(0, 60)))
def test_it_does_not_matter_how_the_output_is_cut_up(cuts):
    output, transcript = b"one\n" + REPLY + b"two\n", asked()
    edges = [0, *sorted(cuts), len(output)]
    lines = [line for a, b in zip(edges, edges[1:]) for line in transcript.read(output[a:b], 0.0)]  # noqa: RUF007

    assert lines == [b"one\n", Reply(7, [2]), b"two\n"]


@pytest.mark.parametrize(
    "line", [b'{"type": "reply", "id": 7,}', b'{"type": "reply"}', b'{"type": "reply", "id": 8}']
)
def test_a_broken_reply_is_garbage(line):
    (error,) = asked().read(line + b"\n", 0.0)

    assert (error.code, error.fatal) == ("garbage", False)


@pytest.mark.parametrize(
    "first", [b'{"type": "hello"}\n', b'{"type": "hello", "protocol": 2}\n', REPLY]
)
def test_a_bad_first_message_is_fatal_at_once(first):
    (error,) = messages(Transcript(0.0).read(first + HELLO, 0.0))

    assert error.fatal


def test_a_line_without_end_takes_bounded_memory_and_the_next_is_read():
    transcript, chunk = asked(), b"x" * 2**16
    tracemalloc.start()
    for _ in range(10 * MAX_FRAME // len(chunk)):
        assert messages(transcript.read(chunk, 0.0)) == []
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert peak < 4 * MAX_FRAME
    assert messages(transcript.read(b"\n" + REPLY, 0.0)) == [Reply(7, [2])]


def test_a_flood_is_reported_once_and_nothing_is_heard_after_it():
    errors = messages(asked().read(b'{"type": "reply", "id": 1}\n' * 2 * RATE + REPLY, 0.0))

    assert [error.code for error in errors] == ["garbage"] * (RATE - 1) + ["flood"]
