"""An agent that commits a fault on cue, over JSON lines or ZeroMQ. It shares no code with ours.

python saboteur.py FAULT [PHASE [ONE_IN]]     in one run out of ONE_IN, at step 2
python saboteur.py any                        in every run, as its seed decides
"""

import json
import os
import random
import signal
import sys
import time

LABELS = {
    "crash": "crash",
    "exit": "exit",
    "killed": "exit",
    "hang": "hang",
    "stopped": "hang",
    "late": "late",
    "illegal": "illegal",
    "garbage": "garbage",
    "short": "garbage",
    "stray": "garbage",
    "flood": "flood",
}


def right_move(seed, step):
    """Never the default, and never that of a step nearby."""
    return (int(seed) + step) % 4


def plan(seed, fault, phase="act", one_in=1):
    if fault == "any":
        draws = random.Random(seed)
        return draws.choice(list(LABELS)), draws.choice(["speak", "act"]), draws.randrange(3)
    return fault if int(seed) % int(one_in) == 0 else None, phase, 2


def connect():
    if os.environ["PURSUIT_CONNECT"] == "stdio":
        return lambda message: print(json.dumps(message), flush=True), map(json.loads, sys.stdin)
    import msgpack
    import zmq

    socket = zmq.Context.instance().socket(zmq.DEALER)
    socket.connect(os.environ["PURSUIT_CONNECT"])
    inbox = map(msgpack.unpackb, iter(socket.recv, None))
    return lambda message: socket.send(msgpack.packb(message)), inbox


def commit(fault, request, reply, send):
    """Returns what to send in place of `reply`."""
    print(f"about to commit {fault}", file=sys.stderr, flush=True)
    wrong = [(answer + 2) % 4 for answer in reply.get("answers", [])]
    if fault == "exit":
        sys.exit(7)
    if fault in ("killed", "stopped"):
        os.kill(os.getpid(), signal.SIGKILL if fault == "killed" else signal.SIGSTOP)
    if fault in ("hang", "late"):
        time.sleep(3600 if fault == "hang" else 1.8 * request["deadline"])
    if fault == "stray":
        send(reply | {"id": reply["id"] + 1, "answers": wrong})
    while fault == "flood":
        send(reply | {"id": 0, "answers": wrong})
    return reply | {
        "crash": {"type": "failed", "message": "ZeroDivisionError"},
        "illegal": {"answers": [10_000] * len(wrong)},
        "garbage": {"id": "mine", "answers": wrong},
        "short": {"answers": []},
        "oversized": {"answers": wrong, "padding": "x" * 9_000_000 * (fault == "oversized")},
    }.get(fault, {})


def main():
    send, inbox = connect()
    batch = int(sys.argv[3]) if len(sys.argv) > 3 else 1
    token = os.environ.get("PURSUIT_TOKEN")
    send({"type": "hello", "protocol": 1, "token": token, "speaks": True, "batch": batch})
    for message in inbox:
        kind = message["type"]
        if kind == "bye":
            return
        if kind == "start":
            seeds = {briefing["match"]: briefing["seed"] for briefing in message["briefings"]}
            cues = [(seed, 2) for seed in seeds.values()]
        elif kind in ("speak", "act", "finish"):
            cues = [(seeds[seen["match"]], seen["step"]) for seen in message["observations"]]
        else:
            continue
        reply = {"type": "reply", "id": message.get("id")}
        if kind != "start":
            reply["answers"] = [right_move(*cue) for cue in cues]
        for seed, step in cues:
            fault, phase, at = plan(seed, *sys.argv[1:])
            if fault and phase == kind and (step == at or kind == "finish"):
                reply = commit(fault, message, reply, send)
                break
        if kind != "finish":
            send(reply)


if __name__ == "__main__":
    main()
