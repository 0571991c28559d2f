import asyncio

import pytest

from pursuit import Belief, evaluate, load_scenario
from pursuit.agents.awaiting import run_agent_async
from pursuit.broker.broker import Broker
from pursuit.broker.keys import fresh_admission
from pursuit.evaluation.hosting import host, own_broker
from pursuit.protocols.errors import HostFault
from support.wire import herding, own_moves, play, written


async def hosted_with(agent_class, scenario, **options):
    admission = fresh_admission([0])
    with own_broker(admission) as broker:
        agent = asyncio.create_task(
            run_agent_async(agent_class, broker.address, admission.tokens[0])
        )
        hosted = await asyncio.to_thread(host, scenario, broker, seed="dev", **options)
    await agent
    return hosted


class Plain:
    def act(self, seen):
        return (seen.step + seen.me.x) % 4


class Awaiting:
    async def act(self, seen):
        await asyncio.sleep(0)
        return Plain().act(seen)


async def test_an_agent_that_awaits_scores_as_its_plain_twin():
    scenario = load_scenario("classic", {"steps": 60, "deadline": "none"})
    hosted = await hosted_with(Awaiting, scenario, runs=12)

    assert hosted.results[0].scores == evaluate(scenario, Plain, 12, "dev").results[0].scores


async def test_an_agent_that_awaits_is_evaluated_under_a_running_loop():
    scenario = load_scenario("classic", {"steps": 20})
    twins = evaluate(scenario, [Awaiting, Plain], 12, "dev").results

    assert (twins[0].scores, twins[0].faults) == (twins[1].scores, {})


async def test_every_method_runs_on_the_callers_loop():
    loop, calls, steps = asyncio.get_running_loop(), set(), []

    async def call(name, result=None):
        assert asyncio.get_running_loop() is loop
        calls.add(name)
        return await asyncio.sleep(0, result)

    class Full:
        def start(self, briefing):
            return call("start")

        def speak(self, seen):
            return call("speak", 7)

        def act(self, seen):
            return call("act", 1)

        def belief(self):
            return call("belief", Belief(role=[1, 0, 0, 0]))

        def finish(self, seen):
            return call("finish")

    hosted = await hosted_with(Full, herding(steps=2), watcher=steps.append)

    assert not hosted.results[0].faults
    assert calls == {"start", "speak", "act", "belief", "finish"}
    assert steps[0].beliefs[0] == [Belief(role=[1, 0, 0, 0])]


def test_the_matches_of_a_batch_wait_side_by_side():
    waiting, counts = set(), []

    class Patient:
        async def act(self, seen):
            waiting.add(self)
            await asyncio.sleep(0)
            counts.append(len(waiting))
            waiting.remove(self)
            return 0

    assert not play(Patient, runs=9).faults and max(counts) == 8


async def test_an_exception_is_a_crash_with_the_agents_own_traceback():
    class Broken:
        async def act(self, seen):
            raise KeyError("no such plan")

    (fault,) = (await hosted_with(Broken, herding())).results[0].examples

    assert fault.kind == "crash" and fault.detail.endswith("KeyError: 'no such plan'")
    assert "TaskGroup" not in fault.detail


async def test_a_silent_broker_is_given_up_on_and_waiting_can_be_cancelled():
    with Broker(fresh_admission([0])) as idle:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(run_agent_async(Awaiting, idle.address, "token"), 0.05)
        with pytest.raises(HostFault):
            await run_agent_async(Awaiting, idle.address, "token", patience=0.5)


@pytest.mark.parametrize("way", ["zmq", "auto", "inline"])
def test_an_agent_that_awaits_works_wherever_an_agent_is_named(tmp_path, way):
    source = """
        import asyncio, pursuit
        class Awaiting:
            async def act(self, seen):
                return await asyncio.sleep(0, seen.step % 4)
        if __name__ == "__main__":
            pursuit.run_agent(Awaiting)
    """

    class Inline:
        async def act(self, seen):
            return await asyncio.sleep(0, seen.step % 4)

    file, moves = written(tmp_path / "a.py", source), []
    agent = {"zmq": f"zmq:{file}", "auto": file, "inline": Inline}[way]
    play(agent, watcher=lambda step: moves.extend(own_moves(step)))

    assert [taken for taken, _ in moves] == [0, 1, 2, 3, 0, 1]
