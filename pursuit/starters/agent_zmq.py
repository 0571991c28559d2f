"""A predator that needs only pyzmq and msgpack. It takes the side that its teammates leave free."""

import os
import sys
from typing import Any

import msgpack
import zmq

Cell = list[int]
SHIFTS = [(1, 0), (-1, 0), (0, 1), (0, -1), (0, 0)]  # right, left, up, down, stay


def act(seen: dict[str, Any]) -> int:
    grid, prey, predators = seen["grid"], seen["prey"], seen["predators"]
    me = predators[seen["seat"]]
    team = [cell for cell in predators if cell != me]

    def moved(cell: Cell, move: int) -> Cell:
        return [(at + shift) % size for at, shift, size in zip(cell, SHIFTS[move], grid)]

    def distance(one: Cell, other: Cell) -> int:
        return sum(min(abs(a - b), size - abs(a - b)) for a, b, size in zip(one, other, grid))

    def room(side: Cell) -> tuple[int, int]:
        return min(distance(side, mate) for mate in team), -distance(side, me)

    def cost(move: int) -> int:
        cell = moved(me, move)
        return 1000 * (cell == prey or cell in team) + sum(distance(cell, goal) for goal in goals)

    goals = team  # while the prey is out of sight, they are likely to be near it
    if prey:
        sides = [moved(prey, move) for move in range(4)]
        goals = [max(sides, key=room)]
        if all(side in predators for side in sides):
            return sides.index(goals[0])  # surrounded but not caught: it belongs elsewhere
    return min(range(5), key=cost)


def main() -> None:
    token = os.environ.get("PURSUIT_TOKEN")
    if not token:
        with open(os.environ["PURSUIT_TOKEN_FILE"]) as file:  # noqa: PTH123
            token = file.read().strip()
    hello = {"type": "hello", "protocol": 1, "token": token, "batch": 1024}
    socket = zmq.Context().socket(zmq.DEALER)
    socket.linger = 0
    if "PURSUIT_BROKER_KEY" in os.environ:
        socket.curve_serverkey = os.environ["PURSUIT_BROKER_KEY"].encode()
        socket.curve_publickey = os.environ["PURSUIT_PUBLIC_KEY"].encode()
        socket.curve_secretkey = os.environ["PURSUIT_SECRET_KEY"].encode()
    socket.connect(os.environ["PURSUIT_CONNECT"])

    def send(message: dict[str, Any]) -> None:
        socket.send(msgpack.packb(message))

    send(hello)
    silence = 0
    while silence < float(os.environ.get("PURSUIT_PATIENCE", 60)):
        if not socket.poll(1000):
            silence += 1
            send({"type": "ping"})  # a broker that has restarted answers with the error "unknown"
            continue
        silence = 0
        match msgpack.unpackb(socket.recv()):
            case {"type": "start", "id": number}:
                send({"type": "reply", "id": number})
            case {"type": "act", "id": number, "observations": views}:
                send({"type": "reply", "id": number, "answers": [act(seen) for seen in views]})
            case {"type": "error", "code": "unknown"}:
                send(hello)
            case {"type": "error", "fatal": True, "message": problem}:
                sys.exit(problem)
            case {"type": "bye"}:
                return
    sys.exit("no answer from the broker")


if __name__ == "__main__":
    main()
