"""The two-predator games: playing them, and solving them for any payoff matrix or arms."""

from pursuit.agents.repeated.leading import Plan, best_plan, loss_of
from pursuit.agents.repeated.teaching import Lessons
from pursuit.protocols.repeated import Arm, Follower
from pursuit.repeated.series import Round, briefings_of, play_series
from pursuit.repeated.solution import Solution, solution_of
from pursuit.repeated.terms import terms_of

__all__ = [
    "Arm",
    "Follower",
    "Lessons",
    "Plan",
    "Round",
    "Solution",
    "best_plan",
    "briefings_of",
    "loss_of",
    "play_series",
    "solution_of",
    "terms_of",
]
