"""Opening a model that was saved, or written by hand."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from conceptlearn.data.frames import numbered
from conceptlearn.data.schema import Schema
from conceptlearn.data.table import Table, blank_column
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.loading.decision_lists import read_decision_list
from conceptlearn.knowledge.loading.migration import check_booleans, with_counts_from_comments
from conceptlearn.knowledge.loading.scorecards import read_scorecard
from conceptlearn.knowledge.querying import located
from conceptlearn.logic.printing import brief
from conceptlearn.logic.syntax import Sentence, UnreadRule, as_sentence
from conceptlearn.logic.terms import Indicator, Struct, Term, arguments, struct
from conceptlearn.model.model import Model
from conceptlearn.model.parts import unpack
from conceptlearn.model.program import Program
from conceptlearn.model.rule_counts import with_counts
from conceptlearn.registry import find_learner

MODEL_FORMAT = 2


@dataclass
class SavedModel:
    """The sentences of a file that make up its model, as the loader meets them."""

    version: int | None = None
    directive: Sentence | None = None
    key: Indicator | None = None
    clauses: list[Sentence | UnreadRule] = field(default_factory=list)
    counts: Sentence | None = None


def checked_format(version: Term) -> int:
    if type(version) is not int or not 1 <= version <= MODEL_FORMAT:
        raise ConceptLearnError(
            f"this model has format {brief(version)}, but this release reads formats 1 to"
            f" {MODEL_FORMAT}. Upgrade conceptlearn."
        )
    return version


def open_model(knowledge: Knowledge, directive: Sentence, saved: SavedModel) -> None:
    """Make the model that a directive declares the current one."""
    learner, clauses = None, saved.clauses
    sentences = map(as_sentence, clauses)
    model: Model
    match arguments(directive.term)[0]:
        case Struct("model", (str(name),)):
            learner, model = name, _from_parts(knowledge.state.schema, name, directive, sentences)
            if saved.version == 1:
                with located(directive):
                    check_booleans(model)
        case Struct("program", (Struct("/", (str(name), int(arity))),)):
            model = _program(knowledge, (name, arity), sentences)
        case Struct("scorecard", _):
            with located(directive):
                model = read_scorecard(knowledge, directive, list(sentences))
        case _ if clauses:
            model = read_decision_list(knowledge, clauses)
            if saved.version == 1:
                model = with_counts_from_comments(model, clauses)
            elif saved.counts:
                with located(saved.counts):
                    classes, entries = arguments(arguments(saved.counts.term)[0])
                    model = with_counts(model, knowledge.database, classes, entries)
        case _:
            raise directive.error("this decision list has no clauses. Check its name.")
    knowledge.adopt(Learned(knowledge, learner, None, model))


def _from_parts(schema: Schema, name: str, directive: Sentence, facts: Iterable[Sentence]) -> Model:
    if (restore := find_learner(name).restore) is None:
        raise directive.error(f"a model of {name} is not saved as facts.")
    try:
        model = restore(schema, unpack(arguments(fact.term) for fact in facts))
        model.predict(Table.unlabelled(schema, [blank_column(a, 1) for a in schema.attributes], 1))
    except (KeyError, ValueError, IndexError, TypeError) as error:
        raise directive.error(f"the saved model is damaged ({error}). Learn it again.") from None
    return model


def _program(knowledge: Knowledge, key: Indicator, clauses: Iterable[Sentence]) -> Program:
    database = knowledge.database
    if not knowledge.state.has_schema:
        database.add(struct("concept", struct(key[0], *map(numbered, range(key[1])))))
    terms = [clause.term for clause in clauses]
    return Program(knowledge.state.schema, database, terms, database.is_tabled(key))
