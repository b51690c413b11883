"""From what conceptlearn answers to the sets of instances that the brute force uses."""

from functools import cache

import conceptlearn as cl
from conceptlearn.logic.syntax import read_term
from tests.support.brute_force import problems, term

solvable = problems().filter(lambda problem: problem.consistent)
collapsed = problems().filter(lambda problem: not problem.consistent)
_read = cache(read_term)


def learn(problem, **options):
    return cl.loads(problem.text).learn("candidate_elimination", **options)


def extension(problem, hypothesis):
    return problem.extension(lambda instance: hypothesis.covers(_read(term(instance))))


def extensions(problem, hypotheses):
    return sorted(extension(problem, hypothesis) for hypothesis in hypotheses)


def answer(kb, goal):
    [only] = kb.query(goal)
    return only
