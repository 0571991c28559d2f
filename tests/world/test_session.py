import pytest

from pursuit.protocols.messages import Act, Error, Failed, Hello, Opening, Reply, Start
from pursuit.world.session import Session

START = Start(1, 30.0, [])


def act(number, deadline=1.0):
    return Act(number, deadline, [])


def miss(session, number, now, deadline=1.0):
    sent = session.ask(act(number, deadline), now)
    session.tick(now + deadline)
    return sent


def lapses(session):
    return [(lapse.kind, lapse.times) for lapse in session.lapses]


@pytest.fixture
def session():
    session = Session(grace=5.0)
    session.receive(Hello(1))
    assert session.ask(START, 0.0) == [START]
    session.receive(Reply(1))
    return session


def test_a_reply_in_time_is_taken(session):
    assert session.ask(act(2), 0.0) == [act(2)]
    session.tick(0.99)
    assert session.waiting

    assert session.receive(Reply(2, [3])) == []
    assert (session.waiting, session.reply, session.lapses) == (False, Reply(2, [3]), [])


def test_a_late_reply_is_refused_and_never_lands_on_the_next_step(session):
    miss(session, 2, 0.0)
    assert (session.waiting, session.reply, session.behind) == (False, None, True)
    assert session.ask(act(3), 1.0) == []

    error, request = session.receive(Reply(2, [3]))

    assert (error.code, request) == ("late", act(3))
    assert (session.waiting, session.reply, lapses(session)) == (True, None, [("late", 1)])


def test_an_agent_that_stalled_is_asked_only_the_newest_request(session):
    for number in 2, 3, 4:
        miss(session, number, now=number)
    session.ask(act(5), 5.0)

    assert session.receive(Reply(2, [0]))[1:] == [act(5)]
    assert lapses(session) == [("late", 3)]


def test_a_reply_to_a_request_that_is_not_open_is_ignored(session):
    session.ask(act(2), 0.0)

    assert session.receive(Reply(3, [0])) == session.receive(Reply(1, [0])) == []
    assert session.waiting


@pytest.mark.parametrize(("deadline", "misses"), [(0.125, 40), (1.0, 5), (10.0, 3)])
def test_a_forfeit_takes_three_misses_and_the_grace_time(session, deadline, misses):
    for number in range(misses):
        assert not session.forfeit
        miss(session, 2 + number, number * deadline, deadline)

    assert session.forfeit.kind == "hang"


def test_an_agent_that_always_answers_late_forfeits_as_late(session):
    for number in range(2, 7):
        session.receive(Reply(number - 1))
        miss(session, number, now=number)

    assert session.forfeit.kind == "late"


def test_an_answer_in_time_wipes_the_slate(session):
    for number in range(2, 40, 2):
        miss(session, number, now=10 * number)
        session.ask(act(number + 1), 10 * number + 1)
        session.receive(Reply(number))
        session.receive(Reply(number + 1))

    assert not session.forfeit and not session.behind


def test_garbage_in_place_of_a_reply_frees_the_agent_for_the_next_request(session):
    for number in range(2, 7):
        assert session.ask(act(number), number) == [act(number)]
        session.receive(Error("garbage", "no map"))
        session.tick(number + 1)

    assert (session.forfeit.kind, lapses(session)) == ("garbage", [("garbage", 1)] * 5)


@pytest.mark.parametrize(
    ("message", "kind"), [(Failed(2, "oops"), "crash"), (Error("flood", "", True), "flood")]
)
def test_a_crash_or_a_flood_forfeits_at_once(session, message, kind):
    session.ask(act(2), 0.0)
    session.receive(message)

    assert (session.waiting, session.forfeit.kind) == (False, kind)


def test_a_restarted_agent_is_briefed_again_and_then_plays_on(session):
    miss(session, 2, 0.0)
    session.ask(act(3), 1.0)

    assert session.receive(Hello(1)) == [START]
    assert session.receive(Reply(1)) == [act(3)]
    session.receive(Reply(3, [0]))
    assert (session.reply, lapses(session)) == (Reply(3, [0]), [("exit", 1)])


def test_an_agent_that_only_reconnects_keeps_its_state(session):
    session.ask(act(2), 0.0)

    assert session.receive(Hello(1, last=1)) == [act(2)]


def test_a_new_batch_waits_for_the_last_ones_open_request_and_drops_its_answer(session):
    session.ask(act(2), 0.0)
    assert session.ask(Start(3, 30.0, []), 0.5) == []

    assert session.receive(Failed(2, "oops")) == [Start(3, 30.0, [])]
    assert not session.forfeit


def test_what_a_killed_process_left_behind_is_not_held_against_the_next(session):
    session.disconnected()
    session.ask(Start(2, 30.0, []), 0.0)
    for leftover in Reply(1), Error("garbage", ""), Error("flood", "", True):
        assert session.receive(leftover) == []

    assert (session.forfeit, session.lapses) == (None, [])


def test_time_that_the_host_lost_is_given_back(session):
    session.ask(act(2), 0.0)
    session.excuse(20.0)
    session.tick(20.9)

    assert session.waiting


def test_without_a_deadline_the_world_waits(session):
    session.ask(act(2, deadline=None), 0.0)
    session.tick(1e9)

    assert session.waiting


def test_a_hello_that_never_comes_is_a_hang():
    session = Session()
    session.muster(30.0, now=0.0)
    session.tick(30.0)

    assert session.forfeit[:2] == ("hang", "no hello within 30.0 s")


def test_a_postponed_start_goes_with_the_next_request_and_lends_it_its_time(session):
    assert session.postpone(Start(2, 30.0, []))
    assert session.ask(act(3), 0.0) == [Opening(3, 31.0, [], act(3))]
    session.tick(30.9)
    session.receive(Reply(3, [4]))

    assert (session.reply, session.lapses) == (Reply(3, [4]), [])
    assert session.ask(act(4), 31.0) == [act(4)]


def test_a_postponed_start_that_is_never_answered_is_a_hang(session):
    session.postpone(Start(2, 30.0, []))
    miss(session, 3, 0.0, deadline=1.0)
    session.tick(31.0)

    assert session.forfeit.kind == "hang"


def test_a_restarted_agent_is_given_the_start_that_was_postponed(session):
    session.postpone(second := Start(2, 30.0, []))
    (opening,) = session.ask(act(3), 0.0)
    assert session.receive(Hello(1)) == [opening]
    session.receive(Reply(3, [4]))
    session.ask(act(4), 1.0)

    assert session.receive(Hello(1)) == [second]


def test_a_start_is_not_postponed_for_an_agent_that_is_new_or_busy(session):
    new = Session()
    new.receive(Hello(1))
    session.ask(act(2), 0.0)

    assert not new.postpone(START) and not session.postpone(Start(3, 30.0, []))
