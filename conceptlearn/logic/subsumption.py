"""Theta-subsumption (Plotkin 1970), modulo a taxonomy."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from conceptlearn.errors import ResourceError
from conceptlearn.logic.terms import Term, Var, indicator, make_clause, split_clause, variables
from conceptlearn.logic.unification import Bindings, Hierarchy, match

MAX_MATCHES = 300_000


def subsumes(
    general: Term, specific: Term, taxonomy: Hierarchy | None = None, is_hypothesis: bool = True
) -> bool:
    """Whether some substitution turns one clause into a part of the other."""
    (head, body), (other_head, other_body) = split_clause(general), split_clause(specific)
    start = match(head, other_head, None, taxonomy, is_hypothesis)
    if start is None:
        return False
    # Parts that share no open variable are matched apart, or their failures would multiply.
    return all(
        any(True for _ in embeddings(part, other_body, start, taxonomy, is_hypothesis))
        for part in _independent_parts(body, start)
    )


def _independent_parts(literals: Sequence[Term], bound: Collection[Var]) -> list[list[Term]]:
    parts: list[tuple[set[Var], list[Term]]] = []
    for literal in literals:
        own = set(variables(literal)).difference(bound)
        joined = [part for part in parts if part[0] & own]
        parts = [part for part in parts if not part[0] & own]
        members = [member for _, others in joined for member in others]
        parts.append((own.union(*(shared for shared, _ in joined)), [*members, literal]))
    return [members for _, members in parts]


def embeddings(
    literals: Sequence[Term],
    targets: Sequence[Term],
    start: Bindings,
    taxonomy: Hierarchy | None = None,
    is_hypothesis: bool = True,
) -> Iterator[Bindings]:
    """Every extension of `start` that turns each literal into one of the targets."""
    by_name = defaultdict(list)
    for target in targets:
        by_name[indicator(target)].append(target)

    def extend(literal: Term, target: Term, bindings: Bindings) -> Bindings | None:
        return match(literal, target, bindings, taxonomy, is_hypothesis)

    def named_like(literal: Term) -> list[Term]:
        is_node = taxonomy and taxonomy.is_indefinite(getattr(literal, "name", literal))
        return list(targets) if is_node else by_name[indicator(literal)]

    fitting = [[t for t in named_like(x) if extend(x, t, start) is not None] for x in literals]
    order = _most_constrained_first(literals, fitting, start)
    pending = [(0, start)]
    tried = 0
    while pending:
        depth, bindings = pending.pop()
        if depth == len(order):
            yield bindings
            continue
        literal, candidates = literals[order[depth]], fitting[order[depth]]
        tried += len(candidates)
        if tried > MAX_MATCHES:
            raise ResourceError(
                f"comparing two clauses passed the limit of {MAX_MATCHES:,} matches."
                " Use shorter clauses."
            )
        extended = (extend(literal, target, bindings) for target in reversed(candidates))
        pending += [(depth + 1, found) for found in extended if found is not None]


def _most_constrained_first(
    literals: Sequence[Term], fitting: list[list[Term]], start: Bindings
) -> list[int]:
    bound = set(start)
    waiting = {i: set(variables(literal)) for i, literal in enumerate(literals)}
    order = []
    while waiting:
        best = min(waiting, key=lambda i: (len(fitting[i]) > 1, len(waiting[i] - bound)))
        bound |= waiting.pop(best)
        order.append(best)
    return order


def reduced(clause: Term, taxonomy: Hierarchy | None = None) -> Term:
    """An equivalent clause without redundant literals."""
    head, body = split_clause(clause)
    fixed = {variable: variable for variable in variables(head)}
    for position in reversed(range(len(body))):
        shorter = body[:position] + body[position + 1 :]
        doubles = (match(body[position], other, fixed, taxonomy) for other in shorter)
        has_double = any(bindings is not None for bindings in doubles)
        if has_double and subsumes(make_clause(head, body), make_clause(head, shorter), taxonomy):
            body = shorter
    return make_clause(head, body)


def linked(clause: Term) -> Term:
    """The clause without the literals that no chain of shared variables ties to its head."""
    head, body = split_clause(clause)
    own = set(variables(head))
    parts = _independent_parts(body, bound=own)
    tied = {id(x) for part in parts if own.intersection(variables(*part)) for x in part}
    return make_clause(head, [literal for literal in body if id(literal) in tied])
