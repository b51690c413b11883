"""A model that uses background knowledge, beside a program that has some of its own."""

from dataclasses import replace

from conceptlearn.errors import ConceptLearnError, Location, notify
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.declarations import DECLARATIONS, PRIOR
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.loading.clashes import HIERARCHY, Background, besides, check_for_clashes
from conceptlearn.knowledge.loading.snapshots import Snapshot
from conceptlearn.logic.database import describe
from conceptlearn.logic.printing import brief
from conceptlearn.logic.procedure import Clause
from conceptlearn.logic.terms import arguments, subterms
from conceptlearn.parallel import collector_paused

_NOT_BACKGROUND = {*DECLARATIONS, ("mode", 1), ("argument_types", 1), ("hypothesis", 2)}
_NOT_BACKGROUND -= {HIERARCHY, PRIOR}


@collector_paused()
def with_background(learned: Learned, other: Knowledge, place: Location) -> Learned:
    """The model in a copy of its knowledge base, which has the other's background too."""
    _check_predicate(learned, other, place)
    if not (new := background_of(learned, other)):
        return learned
    old = background_of(learned, learned.knowledge)
    added = {key: more for key in new if (more := besides(old.get(key, []), new[key]))}
    check_for_clashes(learned, other, old, new, place)
    if learned.is_incremental and HIERARCHY in added:
        added[HIERARCHY] = _links_of_new_values(learned, old, added[HIERARCHY], place)
    if not added:
        return learned
    snapshot = replace(Snapshot.of(learned.knowledge), current=learned)
    for key, clauses in added.items():
        tabled, own = snapshot.clauses.get(key, (other.database.is_tabled(key), []))
        snapshot.clauses[key] = tabled, own + clauses
    return snapshot.restored().learned


def need_same_derivations(first: Learned, second: Learned) -> None:
    """Derived attributes are compared by name, which is sound only if they mean the same."""
    if not all(max(x.model.reads, default=0) >= x.model.schema.arity for x in (first, second)):
        return
    ours, theirs = _derivations(first), _derivations(second)
    if different := besides(ours, theirs) + besides(theirs, ours):
        raise ConceptLearnError(
            f"both models derive attributes, but only one has {brief(different[0].term)}."
            " Give them the same background, or evaluate both on one table."
        )


def _derivations(learned: Learned) -> list[Clause]:
    derived = [(a.name, 2) for a in learned.model.schema.attributes if a.derived]
    return [c for found in learned.knowledge.database.reachable(derived) for c in found.clauses()]


def background_of(learned: Learned, knowledge: Knowledge) -> Background:
    """The clauses of a knowledge base that could change this model's answers."""
    model, database = learned.model, knowledge.database
    keys = [key for key in database.own_keys() if key not in _NOT_BACKGROUND]
    if model.uses_facts:
        keys = [key for key in keys if key != (model.schema.name, model.schema.arity)]
    elif not (model.goals() or model.schema.has_derived):
        keys = [key for key in keys if key == HIERARCHY and model.uses_taxonomy]
    return {key: list(database.procedure(key).clauses()) for key in keys}


def _check_predicate(learned: Learned, other: Knowledge, place: Location) -> None:
    ours, theirs = ((s.name, s.arity) for s in (learned.model.schema, other.state.schema))
    if ours != theirs and learned.model.uses_facts:
        message = f"its examples are of {describe(theirs)}, but the model is of {describe(ours)}."
        raise ConceptLearnError(f"{message} Rename them, or use another model.", place)


def _links_of_new_values(
    learned: Learned, old: Background, links: list[Clause], place: Location
) -> list[Clause]:
    """Moving a value that a version space knows would make it another space."""
    known = {part for own in old.values() for clause in own for part in subterms(clause.head)}
    known.update(*(attribute.values for attribute in learned.model.schema.attributes))
    if moving := [link for link in links if arguments(link.head)[0] in known]:
        notify(f"{place}: {brief(moving[0].head)} would change the model. To use it, learn again.")
    return [link for link in links if arguments(link.head)[0] not in known]
