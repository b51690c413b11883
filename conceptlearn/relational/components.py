"""Short clauses as literals of longer ones.

Parts of a body that share only the head's variables hold or fail independently. So a long clause
covers the intersection of what its parts cover, and needs no table of all their bindings together
(Hocquette, Niskanen, Morel, Järvisalo and Cropper 2024). A part can be negated too.
"""

from collections.abc import Iterator
from itertools import combinations

from conceptlearn.relational.literals import (
    CONSTANT,
    EQUAL,
    CandidateClause,
    CandidateLiteral,
    LiteralPool,
)

# A part has at most this many tests, and is made from this many of a table's smallest literals.
# From one number of tests to the next, only the smallest parts are kept. Chosen defaults.
MAX_TESTS = 3
LITERALS_COMBINED = 40
PARTS_KEPT = 150


def components(root: LiteralPool, pool: LiteralPool) -> Iterator[CandidateLiteral]:
    """Clauses on the table of `pool`, as literals on the table that it was extended from."""
    shared = (1 << len(root.bindings.literals)) - 1
    for clause in _short_clauses(pool, len(root.bindings.variables)):
        required = clause.required & shared
        rows = root.row_bits(clause.covered.take(root.bindings.example))
        literal = CandidateLiteral(clause, (), required, clause.size - required.bit_count(), rows)
        yield literal
        if _can_be_negated(clause):
            yield root.negation(literal)


def _short_clauses(pool: LiteralPool, first_variable: int) -> Iterator[CandidateClause]:
    own = (x for x in pool.literals if max(x.variables) >= first_variable and not x.is_negated)
    literals = list(own)[:LITERALS_COMBINED]
    level, seen = [(pool.clause(()), 0)], {0, pool.all_rows}
    for _ in range(MAX_TESTS):
        refined = []
        for clause, start in level:
            for n, literal in enumerate(literals[start:], start + 1):
                if (rows := clause.rows & literal.rows) not in seen:
                    seen.add(rows)
                    refined.append((pool.clause((*clause.literals, literal)), n))
        level = sorted(refined, key=lambda entry: entry[0].size)[:PARTS_KEPT]
        yield from (clause for clause, _ in level)


def _can_be_negated(clause: CandidateClause) -> bool:
    """Two unifications of one variable would reach out of the negation, and bind the head."""
    unified = [set(x.variables) for x in clause.literals if x.test in (EQUAL, CONSTANT)]
    return all(one.isdisjoint(other) for one, other in combinations(unified, 2))
