"""The next question to ask, where hypotheses are clauses and so cannot be counted."""

from collections.abc import Iterator
from itertools import count, islice, product

from conceptlearn.data.schema import Schema
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.terms import Term, is_struct, struct, substitute, subterms, variables
from conceptlearn.model.verdicts import NEGATIVE, POSITIVE, UNKNOWN
from conceptlearn.version_spaces.clauses.steps import generalizations
from conceptlearn.version_spaces.model import need_version_space

MAX_CANDIDATES = 500


def relational_question(learned: Learned) -> Term | None:
    """For a version space, an instance on which its members disagree.

    A program has an answer for everything, so it is tested on both sides in turn.
    """
    examples = learned.knowledge.state.examples
    known = {examples.instance(row) for row in range(len(examples))}
    if learned.program:
        candidates = _recombinations(learned.model.schema)
        wanted = [POSITIVE, NEGATIVE] if len(examples) % 2 else [NEGATIVE, POSITIVE]
    else:
        is_flat = learned.state.problem.is_flat
        candidates = _recombinations(learned.model.schema) if is_flat else _near_misses(learned)
        wanted = [UNKNOWN]
    pool = list(islice((c for c in candidates if c not in known), MAX_CANDIDATES))
    for verdict, instance in product(wanted, pool):
        if learned.model.predict(learned.code([instance]))[0] == verdict:
            return instance
    return None


def _recombinations(schema: Schema) -> Iterator[Term]:
    """Instances made of the values that the examples have in each place."""
    domains = (attribute.values for attribute in schema.attributes[: schema.arity])
    return (struct(schema.name, *values) for values in product(*domains))


def _near_misses(learned: Learned) -> Iterator[Term]:
    """Winston's near misses: each lacks one thing that a member of S asks for."""
    schema, bias = learned.model.schema, learned.state.problem.bias
    for member in need_version_space(learned.model).members.specific():
        # Dropped literals come last, and make the plainest questions.
        for _, wider in reversed(list(generalizations(member, bias))):
            if is_struct(wider, schema.name, schema.arity):
                yield _skolemized(wider)


def _skolemized(clause: Term) -> Term:
    used = set(subterms(clause))
    fresh = (name for number in count(1) if (name := f"x{number}") not in used)
    names = dict(zip(variables(clause), fresh, strict=False))
    return substitute(clause, names.__getitem__)
