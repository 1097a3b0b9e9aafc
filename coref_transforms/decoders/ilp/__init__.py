"""The ILP of Li, Wang and Qi (2011, section 2.3), with full or loose transitivity."""

from coref_transforms.decoders.ilp.problem import Problem, Solution, pose, under_facts
from coref_transforms.decoders.ilp.search import solve

__all__ = ["Problem", "Solution", "pose", "solve", "under_facts"]
