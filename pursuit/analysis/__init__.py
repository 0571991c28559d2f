"""Barrett and Stone's (2012) measures of how hard an ad hoc teamwork problem is."""

from pursuit.analysis.domain import Domain, Prediction, load_domains, measure
from pursuit.analysis.measures import Estimate, Measures, divergence, knowledge, reactivity

__all__ = [
    "Domain",
    "Estimate",
    "Measures",
    "Prediction",
    "divergence",
    "knowledge",
    "load_domains",
    "measure",
    "reactivity",
]
