import pytest

from pursuit.broker.client import Visit
from pursuit.protocols.errors import HostFault, PursuitError
from pursuit.protocols.messages import Act, Bye, Error, Finish, Hello, Reply, Start, Welcome

HELLO = Hello(1, "token")
ACT = Act(7, 1.0, [])


@pytest.fixture
def visit():
    return Visit("tcp://broker:1", HELLO, patience=10, now=0.0)


def test_hello_is_repeated_until_patience_runs_out(visit):
    assert visit.silence(1.0) == visit.silence(9.9) == HELLO
    with pytest.raises(HostFault, match="no answer from a broker at tcp://broker:1 for 10 s"):
        visit.silence(10.0)


def test_the_agents_own_thinking_does_not_use_up_its_patience(visit):
    visit.receive(ACT, Reply(7))

    assert visit.silence(500.0)
    with pytest.raises(HostFault):
        visit.silence(510.0)


def test_a_request_that_comes_twice_gets_the_same_reply_without_the_agent(visit):
    assert visit.is_news(ACT)
    assert visit.receive(ACT, Reply(7, [3])) == Reply(7, [3])

    assert not visit.is_news(ACT)
    assert visit.receive(ACT, None) == Reply(7, [3])


def test_a_start_is_always_news(visit):
    visit.receive(Start(1, None, []), Reply(1))

    assert visit.is_news(Start(1, None, []))


def test_a_forgotten_agent_says_hello_again_and_how_far_it_got(visit):
    visit.receive(ACT, Reply(7))

    assert visit.receive(Error("unknown", ""), None) == Hello(1, "token", last=7)


def test_the_agent_is_shown_its_mistakes_and_the_finish_but_no_plumbing(visit):
    messages = Error("late", ""), Finish([]), Error("unknown", ""), Welcome(1, ""), Bye()

    assert list(map(visit.is_news, messages)) == [True, True, False, False, False]


@pytest.mark.parametrize(("code", "kind"), [("token", PursuitError), ("host", HostFault)])
def test_a_fatal_error_ends_the_visit_and_says_whose_fault_it_is(visit, code, kind):
    with pytest.raises(PursuitError, match="why") as caught:
        visit.receive(Error(code, "why", fatal=True), None)

    assert caught.type is kind


def test_bye_ends_the_visit(visit):
    visit.receive(Welcome(1, ""), None)
    assert not visit.over
    visit.receive(Bye(), None)
    assert visit.over
