import msgpack
import pytest

from pursuit.broker.switchboard import WORLD, Switchboard, ToPeer
from pursuit.protocols.messages import MAX_BATCH, MAX_FRAME, RATE, Heard, Hello, Reply

ANN, BOB, EVE = (bytes([0, 1, 2, 3, n]) for n in range(3))
TOKENS = {0: "ann's", 1: "bob's", WORLD: "the world's"}


def say(board, peer, now=0.0, **message):
    return board.receive(peer, [msgpack.packb(message)], now)


def hello(board, peer, token, protocol=1):
    return say(board, peer, type="hello", protocol=protocol, token=token)


def told(deliveries):
    """Each peer, and the code or else the type of what it is sent."""
    sent = [(one.peer, msgpack.unpackb(one.frame)) for one in deliveries if isinstance(one, ToPeer)]
    return [(peer, message.get("code", message["type"])) for peer, message in sent]


def heard(deliveries):
    return [one for one in deliveries if isinstance(one, Heard)]


@pytest.fixture
def board():
    board = Switchboard(TOKENS, "epoch")
    hello(board, ANN, TOKENS[0])
    return board


def test_a_token_opens_its_place_and_is_not_passed_on(board):
    deliveries = hello(board, BOB, TOKENS[1])

    assert told(deliveries) == [(BOB, "welcome")]
    assert heard(deliveries) == [Heard(1, Hello(1))]
    assert (board.route(0, None), board.route(1, None)) == (ANN, BOB)


@pytest.mark.parametrize("token", ["", None, "ann", "ann's ", "änn's"])
def test_any_other_token_opens_nothing(board, token):
    deliveries = hello(board, EVE, token)

    assert (told(deliveries), heard(deliveries)) == ([(EVE, "token")], [])
    assert board.peers == {0: ANN}


def test_another_version_is_refused_and_ousts_nobody(board):
    assert told(hello(board, EVE, TOKENS[0], protocol=2)) == [(EVE, "version")]
    assert board.peers == {0: ANN}


def test_a_routing_id_of_the_clients_choosing_is_refused(board):
    assert told(hello(board, b"bob", TOKENS[1])) == [(b"bob", "token")]


def test_a_repeated_hello_is_welcomed_but_reaches_the_world_once(board):
    deliveries = hello(board, ANN, TOKENS[0])

    assert (told(deliveries), heard(deliveries)) == ([(ANN, "welcome")], [])


def test_one_connection_cannot_hold_two_places(board):
    assert told(hello(board, ANN, TOKENS[1])) == [(ANN, "token")]
    assert board.peers == {0: ANN}


def test_a_restarted_agent_takes_its_place_from_its_old_connection(board):
    assert told(hello(board, BOB, TOKENS[0])) == [(ANN, "replaced"), (BOB, "welcome")]
    assert board.route(0, asks=5) == BOB
    assert heard(say(board, ANN, type="reply", id=5)) == []


def test_a_second_world_is_refused(board):
    hello(board, BOB, TOKENS[WORLD])

    assert told(hello(board, EVE, TOKENS[WORLD])) == [(EVE, "token")]
    assert board.peers[WORLD] == BOB


def test_only_the_player_who_was_asked_can_answer_and_only_once(board):
    hello(board, BOB, TOKENS[1])
    board.route(0, asks=5)

    assert told(say(board, EVE, type="reply", id=5)) == [(EVE, "unknown")]
    assert told(say(board, BOB, type="reply", id=5, player=0)) == [(BOB, "garbage")]
    assert say(board, ANN, type="reply", id=5, answers=[2], mood="ok") == [Heard(0, Reply(5, [2]))]
    assert told(say(board, ANN, type="reply", id=5)) == [(ANN, "garbage")]


@pytest.mark.parametrize(
    "message", [{"type": "relay", "player": 1, "frame": b"", "asks": 1}, {"type": "bye"}]
)
def test_a_player_cannot_speak_as_the_world(board, message):
    hello(board, BOB, TOKENS[1])

    assert told(say(board, ANN, **message)) == [(ANN, "garbage")]


@pytest.mark.parametrize(
    ("frames", "complaint"),
    [
        ([b"", b"\x80"], "not REQ"),
        ([b"\x80", b"\x80"], "one frame"),
        ([b'{"type": "ping"}'], "not JSON"),
        ([b"\xc1"], "not one map"),
        ([bytes(MAX_FRAME + 1)], "longer than"),
        ([b"\x82\xa4type\xa4ping\xa1x" + b"\x91" * 100_000 + b"\x00"], "nested too deeply"),
        ([msgpack.packb({"type": "reply", "id": "7"})], "$.id"),
        ([msgpack.packb({"type": "reply", "id": 1, "answers": [0] * (MAX_BATCH + 1)})], "length"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_message_is_explained_to_its_sender_and_to_the_world(board, frames, complaint):
    answer, report = board.receive(ANN, frames, 0.0)

    assert complaint in msgpack.unpackb(answer.frame)["message"]
    assert (report.player, report.message.code) == (0, "garbage")


def test_replies_that_were_asked_for_are_never_a_flood(board):
    for request in range(10 * RATE):
        board.route(0, asks=request)
        assert say(board, ANN, type="reply", id=request) == [Heard(0, Reply(request))]


@pytest.mark.parametrize("message", [{"type": "ping"}, {"type": "reply", "id": 1}, {"type": "?"}])
def test_a_flood_loses_its_place_however_much_it_is_answered(board, message):
    for _ in range(RATE):
        assert told(say(board, ANN, **message)) != [(ANN, "flood")]
        board.route(0, asks=None)

    assert told(say(board, ANN, **message)) == [(ANN, "flood")]
    assert board.peers == {}


def test_a_steady_trickle_is_no_flood(board):
    for tick in range(5 * RATE):
        assert told(say(board, ANN, now=tick / RATE, type="ping")) == [(ANN, "welcome")]


def test_hellos_that_piled_up_while_the_world_was_busy_are_no_flood(board):
    for _ in range(3600):
        assert told(say(board, ANN, now=3600, type="ping")) == [(ANN, "welcome")]


def test_a_flood_of_strangers_goes_unanswered_but_keeps_no_player_out(board):
    answers = [say(board, n.to_bytes(5), type="ping") for n in range(5 * RATE)]

    assert sum(map(len, answers)) == RATE
    assert told(hello(board, BOB, TOKENS[1])) == [(BOB, "welcome")]
