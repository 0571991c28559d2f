"""Real sockets, against brokers that these tests start on loopback."""

import random
from contextlib import suppress

import msgpack
import psutil
import pytest
import zmq
from msgspec import structs
from zmq.utils.monitor import recv_monitor_message

from pursuit.broker.broker import Broker
from pursuit.broker.client import dial, post, probe
from pursuit.broker.keys import Credentials, load_admission, load_credentials, write_keys
from pursuit.broker.uplink import Uplink
from pursuit.protocols.errors import HostFault
from pursuit.protocols.messages import MAX_FRAME, Act, Heard, Hello, Reply
from support.wire import PATIENT, eventually, line_with, started

HANDSHAKES = sum(event for event in zmq.Event if event.name.startswith("HANDSHAKE_"))


@pytest.fixture
def keys(tmp_path):
    write_keys(tmp_path)
    return tmp_path


@pytest.fixture
def context():
    context = zmq.Context()
    yield context
    context.destroy(linger=0)


@pytest.fixture
def standalone(keys):
    with started("broker", "--bind", "tcp://127.0.0.1:*", "--tokens", keys, "--memory", 256) as one:
        yield line_with("listening", one).split()[-1], one


def caller(context, address, credentials):
    socket = dial(context, address, credentials, queue=1000)
    socket.rcvtimeo = socket.sndtimeo = PATIENT * 1000
    return socket


def test_with_keys_a_token_alone_or_a_strangers_key_gets_nowhere(keys, context):
    known = load_credentials(key=keys / "player0.key")
    public, secret = (key.decode() for key in zmq.curve_keypair())
    forged = structs.replace(known, public_key=public, secret_key=secret)
    with Broker(load_admission(key=keys / "broker.key")) as broker:
        for number, credentials in enumerate([forged, Credentials(known.token)]):
            socket = dial(context, "inproc://not-yet", credentials)
            monitor = socket.get_monitor_socket(HANDSHAKES, f"inproc://monitor{number}")
            socket.disconnect("inproc://not-yet")
            socket.connect(broker.address)
            post(socket, Hello(1, known.token, name="stranger"))
            assert recv_monitor_message(monitor)["event"] != zmq.EVENT_HANDSHAKE_SUCCEEDED
        socket = caller(context, broker.address, known)
        post(socket, Hello(1, known.token, name="known"))

        assert broker.receive(PATIENT) == [Heard(0, Hello(1, name="known"))]


def test_no_message_is_dropped_however_quick_the_round_trips(keys, context):
    token = load_admission(keys).tokens[0]
    with Broker(load_admission(keys)) as broker:
        socket = dial(context, broker.address, Credentials(token), queue=2)
        post(socket, Hello(1, token))
        broker.receive(PATIENT)
        for number in range(2000):
            broker.send(0, Act(number, None, []))
            post(socket, Reply(number))
            assert broker.receive(10) == [Heard(0, Reply(number))]


def test_a_req_socket_is_told_what_to_use(standalone, context):
    socket = context.socket(zmq.REQ)
    socket.connect(standalone[0])
    socket.send(msgpack.packb({"type": "ping"}))

    assert "use DEALER, not REQ" in msgpack.unpackb(socket.recv())["message"]


def test_the_probe_passes_only_while_a_broker_answers(keys, standalone):
    probe(standalone[0], PATIENT)
    with Broker(load_admission(keys)) as idle, pytest.raises(HostFault):
        probe(idle.address, 0.1)


def malformed(draws):
    valid = msgpack.packb({"type": "reply", "id": 1, "answers": [1, None], "beliefs": [{}]})
    oddities = None, -1, 2**63, 0.5, "é" * 300, b"\xff", [[]], {"prey": [2]}
    kind = draws.choice(["hello", "reply", "failed", "relay", "bye", "act", "pulse", 7])
    fields = draws.sample(["id", "answers", "token", "protocol", "beliefs", "player"], 3)
    flipped = bytearray(valid)
    flipped[draws.randrange(len(valid))] = draws.randrange(256)
    return draws.choice(
        [
            [draws.randbytes(draws.randrange(200))],
            [valid[: draws.randrange(len(valid))]],
            [bytes(flipped)],
            [valid + draws.randbytes(3)],
            [msgpack.packb({"type": kind} | {field: draws.choice(oddities) for field in fields})],
            [b"\x82\xa4type\xa5reply\xa1x" + b"\x91" * draws.randrange(5000)],
            [b"\x82\xa4type\xa5reply\xa7answers\xdd\xff\xff\xff\xff"],
            [b"", valid],
            [valid] * draws.randrange(2, 9),
        ]
    )


def admit(socket, token):
    """Returns once the broker has handled all that was sent before."""
    while True:
        post(socket, Hello(1, token))
        while socket.poll(1000):
            answer = msgpack.unpackb(socket.recv_multipart()[-1])
            if answer["type"] == "welcome":
                return


def play_a_step(world, socket):
    world.send(1, Act(99, None, []))
    while msgpack.unpackb(socket.recv())["type"] != "act":
        pass
    post(socket, Reply(99, [2]))
    eventually(lambda: Heard(1, Reply(99, [2])) in drained(world))


def drained(world):
    return [heard for arrivals in iter(lambda: world.receive(0), None) for heard in arrivals]


@pytest.mark.parametrize("frames", [3_000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_malformed_frames_leave_the_broker_serving_in_flat_memory(
    keys, standalone, context, frames
):
    address, process = standalone
    tokens, draws, sizes = load_admission(keys).tokens, random.Random(1), []
    vandal, honest = (caller(context, address, Credentials("")) for _ in range(2))
    with Uplink(address, load_credentials(keys / "world.token"), PATIENT) as world:
        admit(honest, tokens[1])
        # Each burst is long enough to lose its place, so half of it comes from a stranger.
        for _ in range(frames // 500):
            for _ in range(500):
                vandal.send_multipart(malformed(draws))
            admit(vandal, tokens[0])
            assert all(not isinstance(heard.message, Reply) for heard in drained(world))
            sizes.append(psutil.Process(process.pid).memory_info().rss)
        play_a_step(world, honest)

    print(f"resident after the first burst and the last: {sizes[0]:,} and {sizes[-1]:,} bytes")
    assert max(sizes) - sizes[0] < 4 * 2**20
    assert process.wait(PATIENT) == 0


def test_a_message_of_endless_frames_cannot_take_the_broker_past_its_cap(keys, standalone, context):
    address, process = standalone
    vandal, honest = (caller(context, address, Credentials("")) for _ in range(2))
    monitor = vandal.get_monitor_socket(zmq.EVENT_DISCONNECTED)
    with suppress(zmq.Again):
        vandal.send_multipart([bytes(MAX_FRAME)] * 64, copy=False)
    assert monitor.poll(PATIENT * 1000)

    with Uplink(address, load_credentials(keys / "world.token"), PATIENT) as world:
        admit(honest, load_admission(keys).tokens[1])
        play_a_step(world, honest)
    assert process.wait(PATIENT) == 0
