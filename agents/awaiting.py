"""The SDK for agents whose methods are `async def`. The matches of a batch wait side by side."""

import asyncio
import inspect
import time
import weakref
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import zmq
import zmq.asyncio
from msgspec import structs

from pursuit.agents.responder import (
    Individuals,
    as_beliefs,
    failure,
    hello_of,
    plain,
    respond,
    with_beliefs,
)
from pursuit.agents.sdk import default_patience, reach
from pursuit.broker.client import News, Respond, Visit, dial
from pursuit.broker.keys import Credentials
from pursuit.protocols.messages import (
    TO_AGENT,
    Act,
    Answer,
    Choose,
    Failed,
    Finish,
    Message,
    Reply,
    Speak,
    Start,
    decode,
    encode,
)


async def run_agent_async(
    agent_class: type,
    connect: str | None = None,
    token: str | None = None,
    *,
    key: Path | str | None = None,
    patience: float | None = None,
) -> None:
    """As `run_agent`, on the running event loop. Cancelling it leaves the match."""
    crew = Individuals(agent_class)
    await attend_async(crew, *reach(connect, token, key), patience or default_patience())


async def attend_async(
    crew: Individuals, address: str, credentials: Credentials, patience: float
) -> None:
    hello = structs.replace(hello_of(crew), token=credentials.token)
    visit = Visit(address, hello, patience, time.monotonic())
    with zmq.asyncio.Context() as context, dial(context, address, credentials) as socket:
        outgoing: Message | None = visit.greeting()
        while not visit.over:
            if outgoing:
                with suppress(zmq.Again):
                    await socket.send(encode(outgoing))
            try:
                message = decode(TO_AGENT, await socket.recv())
            except zmq.Again:
                outgoing = visit.silence(time.monotonic())
            else:
                reply = await _respond(crew, message) if visit.is_news(message) else None
                outgoing = visit.receive(message, reply)


def blocking(crew: Individuals) -> Respond:
    """For callers that cannot await. One loop serves every request, so tasks can span them.

    It has a thread of its own, because the caller's may be running another, as a notebook's is.
    """
    loop, thread = asyncio.new_event_loop(), ThreadPoolExecutor(1)
    runner = asyncio.Runner(loop_factory=lambda: loop)

    def answer(message: News) -> Reply | Failed | None:
        reply = thread.submit(runner.run, _respond(crew, message))
        try:
            return reply.result()
        finally:
            if not reply.done():  # interrupted, as by Ctrl-C
                loop.call_soon_threadsafe(_cancel_tasks)

    def close() -> None:
        with suppress(RuntimeError):  # the interpreter is ending, and the thread has gone
            thread.submit(runner.close)

    weakref.finalize(crew, close)
    return answer


def _cancel_tasks() -> None:
    for task in asyncio.all_tasks():
        task.cancel()


async def _respond(crew: Individuals, message: News) -> Reply | Failed | None:
    try:
        match message:
            case Act():
                moves = await _answers(crew, "act", message.observations)
                beliefs = await _each(crew, "belief", message.observations * message.watching)
                return with_beliefs(message, moves, as_beliefs(beliefs) if any(beliefs) else None)
            case Speak():
                return Reply(message.id, await _answers(crew, "speak", message.observations))
            case Choose():
                return Reply(message.id, await _answers(crew, "choose", message.histories))
            case Start():
                crew.create(message.briefings)
                await _each(crew, "start", message.briefings)
                return Reply(message.id, batch=crew.batch)
            case Finish():
                await _each(crew, "finish", message.observations)
                return None
    except Exception as error:
        return failure(message, error)
    return respond(crew, message)


async def _answers(crew: Individuals, method: str, arguments: Sequence[Any]) -> list[Answer]:
    return list(map(plain, await _each(crew, method, arguments)))


async def _each(crew: Individuals, method: str, arguments: Sequence[Any]) -> list[Any]:
    """Call `method`, where there is one, on the agent of each argument's match."""

    async def call(argument: Any) -> Any:
        if not (handler := getattr(crew.agents.get(argument.match), method, None)):
            return None
        result = handler() if method == "belief" else handler(argument)
        return await result if inspect.isawaitable(result) else result

    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(call(argument)) for argument in arguments]
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from errors.exceptions[0].__cause__
    return [task.result() for task in tasks]
