"""MatchActions (Barrett and Stone 2012, section 3): a domain small enough to measure exactly.

Two agents each take action 0 or 1, and are paid if they match. The state is the ad hoc agent's
last action. Run `pursuit analyze examples/match_actions.py`.
"""

from itertools import product

from pursuit.analysis import Domain, Prediction

ACTIONS = 0, 1
JOINT_ACTIONS = list(product(ACTIONS, ACTIONS))
PAYOUTS = 0.5, 0.75, 1.0


def match_actions(copying: float = 1.0) -> Domain[int]:
    """The teammate copies the agent's last action with this chance, and otherwise plays 0."""

    def teammate(last: int, copying: float) -> list[float]:
        return [1 - copying * last, copying * last]

    def transitions(last: int) -> list[list[float]]:
        return [[1 - mine, mine] for mine, _ in JOINT_ACTIONS]

    def rewards(on_a_match: dict[float, float]) -> list[dict[float, float]]:
        return [on_a_match if mine == theirs else {0: 1} for mine, theirs in JOINT_ACTIONS]

    return Domain(
        states=ACTIONS,
        # The agent thinks FirstAction and BestResponse equally likely.
        actions=Prediction(
            truth=lambda last: [teammate(last, copying)],
            expected=lambda last: [teammate(last, 0.5)],
        ),
        transitions=Prediction(truth=transitions, expected=transitions),
        rewards=Prediction(
            truth=lambda last: rewards({0.5: 1}),
            expected=lambda last: rewards(dict.fromkeys(PAYOUTS, 1 / 3)),
            outcomes=1 + len(PAYOUTS),
        ),
        reactions=lambda last: [teammate(mine, copying) for mine in ACTIONS],
    )


domains = {"best response": match_actions(), "9:1 teammate": match_actions(copying=0.9)}
