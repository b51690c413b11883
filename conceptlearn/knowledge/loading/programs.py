"""Loading programs and tables into a knowledge base."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from conceptlearn.data.coding import Loaded
from conceptlearn.data.databases import is_database, open_database
from conceptlearn.data.options import TableOptions
from conceptlearn.data.partitioned.population import code_rows
from conceptlearn.data.partitioned.sources import open_rows, parts_in
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import MISSING, Attribute
from conceptlearn.errors import ConceptLearnError
from conceptlearn.files import protecting
from conceptlearn.knowledge.arguments import as_example, is_in_mitchell
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.examples import TableSource, Written
from conceptlearn.knowledge.loading.includes import named_path, read_program
from conceptlearn.knowledge.loading.migration import respell_rules
from conceptlearn.knowledge.loading.models import SavedModel, checked_format, open_model
from conceptlearn.knowledge.loading.readings import read_reading
from conceptlearn.knowledge.loading.tasks import is_task, read_task
from conceptlearn.knowledge.predicates.examples import core as EXAMPLE_PREDICATES
from conceptlearn.knowledge.querying import located, run_directive
from conceptlearn.knowledge.unused import note_near_misses
from conceptlearn.knowledge.values import options_from
from conceptlearn.logic.control import answers
from conceptlearn.logic.exceptions import need_callable
from conceptlearn.logic.proofs import CONSTRAINT
from conceptlearn.logic.syntax import Sentence, Source, as_sentence
from conceptlearn.logic.syntax.reader import Run
from conceptlearn.logic.terms import (
    NIL,
    Indicator,
    Struct,
    Term,
    arguments,
    indicator,
    is_struct,
    split_clause,
    struct,
    variant_key,
)
from conceptlearn.parallel import collector_paused

_FORMS = {"pos": "pos(Instance)", "neg": "neg(Instance)", "example": "example(Instance, Class)"}
_COMMANDS = ((":-", 1), ("?-", 1))
_LABELS = {"pos": "positive", "neg": "negative"}


def rows_source(source: object, options: TableOptions) -> TableSource:
    """A table file, a frame, a folder or a database."""
    if parts := parts_in(source, options):
        source = parts
    elif is_database(source):
        from conceptlearn.data.databases.examples import code_database

        database = cache(partial(open_database, source, options))
        return _source(lambda *how: code_database(database(), *how), options)
    if options.keys:
        raise ConceptLearnError("keys link tables, but this is one. Give a folder or a database.")
    return _source(lambda *how: code_rows(open_rows(source, options), *how), options)


def _source(code: Callable[..., Loaded], options: TableOptions) -> TableSource:
    def source(
        declared: Mapping[str, Attribute], target: str | None, reading: Reading, labelled: bool
    ) -> Loaded:
        named = options.target or target
        labelled = bool(named) or (labelled and options.labelled)
        chosen = replace(options, target=named, labelled=labelled)
        return code(chosen, declared, reading)

    return source


def load_file(knowledge: Knowledge, path: Path, encoding: str | None = None) -> None:
    with protecting(knowledge.files):
        if is_task(path):
            with collector_paused():
                _Loader(knowledge).load(read_task(path, knowledge.database, encoding))
        else:
            load_program(knowledge, Source.from_file(path, encoding))


def load_program(knowledge: Knowledge, source: Source) -> None:
    """Load the clauses, and put the directives and queries on the agenda."""
    with collector_paused(), protecting(knowledge.files):
        _Loader(knowledge).load(read_program(source, knowledge.database))


class _Loader:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.sources: list[TableSource] = []
        self.examples: list[Sentence] = []
        self.model = SavedModel()
        self.model_target: str | None = None

    def load(self, sentences: Run) -> None:
        knowledge = self.knowledge
        runs = [(key, list(run)) for key, run in groupby(sentences, attrgetter("key"))]
        for key, run in runs:
            if key in _COMMANDS:
                run[:] = [own for own in map(as_sentence, run) if not self._command(own)]
        # A saved model repeats the background of its source, which may be loaded already.
        known = _known_clauses(knowledge) if self.model.version else ()
        for key, run in runs:
            self._clauses(key, run, known)
        knowledge.goals += (sentence.term for sentence in knowledge.agenda)
        if self.model_target and not knowledge.database.defines(("target", 1)):
            knowledge.database.add(struct("target", self.model_target))
        knowledge.supply(self.sources, [w for s in self.examples for w in self._written(s)])
        if self.model.version == 1 and knowledge.state.has_schema:
            respell_rules(knowledge.database, knowledge.state.schema)
        if declared := self.model.directive:
            open_model(knowledge, declared, self.model)
        if self.examples or (knowledge.state.has_schema and not (self.sources or declared)):
            _check_arities(runs)
        # Faults in the examples are found now, and not at first use.
        state = knowledge.state
        if knowledge.inputs.is_judged:
            note_near_misses(state, knowledge.goals)

    def _command(self, sentence: Sentence) -> bool:
        """Take a directive or a query. Returns whether it is one."""
        if is_struct(sentence.term, ":-", 1):
            with located(sentence):
                self._directive(sentence, sentence.term.args[0])
        elif is_struct(sentence.term, "?-", 1):
            self.knowledge.agenda.append(sentence)
        else:
            return False
        return True

    def _directive(self, sentence: Sentence, goal: Term) -> None:
        knowledge, model = self.knowledge, self.model
        match goal:
            case Struct("data", (name, *rest)) if len(rest) < 2:
                options = _table_options(rest[0] if rest else NIL)
                path = named_path(sentence, name, may_be_folder=True)
                self.sources.append(rows_source(path, options))
            case Struct("decision_list", (Struct("/", (str(name), 2)),)) if not model.key:
                model.directive, model.key, self.model_target = sentence, (name, 2), name
            case Struct("scorecard", (Struct("/", (str(name), 2)), _)) if not model.key:
                model.directive, model.key, self.model_target = sentence, ("points", 3), name
            case Struct("decision_list", _):
                raise ConceptLearnError(
                    "a file has one model, declared as in decision_list(risk/2)."
                )
            case Struct("model", (str(),)) if not model.key:
                model.directive, model.key = sentence, ("model_part", 2)
            case Struct("program", (Struct("/", (str(name), int(arity))),)) if not model.key:
                model.directive, model.key = sentence, (name, arity)
            case Struct("model_format", (version,)):
                model.version = checked_format(version)
                knowledge.inputs = replace(knowledge.inputs, is_judged=False)
            case Struct("reading", (listed,)):
                reading = read_reading(listed, knowledge.inputs.reading)
                knowledge.inputs = replace(knowledge.inputs, reading=reading)
            case Struct("aggregate", (_, _, _, _) as parts):
                from conceptlearn.knowledge.loading.aggregates import with_aggregate

                reading = with_aggregate(knowledge.inputs.reading, parts)
                knowledge.inputs = replace(knowledge.inputs, reading=reading)
            case Struct("rule_counts", (_, _)):
                model.counts = sentence
            case Struct("use_module" | "style_check" | "module", _):
                pass  # These mean something only to other Prologs.
            case Struct("mode" | "public" | "multifile" | "meta_predicate", (_,)):
                pass  # These are hints to their compilers.
            case Struct("dynamic" | "discontiguous" | "table", _):
                run_directive(knowledge, sentence)
            case _:
                knowledge.agenda.append(sentence)

    def _clauses(self, key: Indicator | None, run: Run, known: Collection[object]) -> None:
        """Take successive clauses of one predicate."""
        if key in EXAMPLE_PREDICATES:
            self.examples += map(as_sentence, run)
        elif key and key == self.model.key:
            self.model.clauses += run
        else:
            self._store(map(as_sentence, run), key == ("false", 0), known)

    def _store(
        self, sentences: Iterable[Sentence], are_constraints: bool, known: Collection[object]
    ) -> None:
        """The first fact finds the procedure, and the others go straight to it."""
        database, procedure = self.knowledge.database, None
        for sentence in sentences:
            term = sentence.term
            is_rule = is_struct(term, ":-", 2)
            if is_rule and are_constraints:
                term = Struct(":-", (CONSTRAINT[0], arguments(term)[1]))
            if known and variant_key(term) in known:
                continue
            try:
                if is_rule:
                    database.add(term, origin=sentence)
                else:
                    procedure = procedure or database.own(need_callable(term))
                    procedure.add(term, "true", False, sentence)
            except ConceptLearnError as error:
                raise sentence.error(error.message) from None

    def _written(self, sentence: Sentence) -> Iterator[Written]:
        head, body = split_clause(sentence.term)
        heads = [head]
        if body:
            with located(sentence):
                heads = list(answers(self.knowledge.database, head, arguments(sentence.term)[1]))
        for fact in heads:
            assert type(fact) is Struct
            instance = fact.args[0]
            if is_in_mitchell(instance):
                with located(sentence):
                    instance = as_example(self.knowledge.state, instance)
            yield Written(instance, _LABELS.get(fact.name, (*fact.args, MISSING)[1]), sentence)


def _known_clauses(knowledge: Knowledge) -> set[object]:
    procedures = map(knowledge.database.procedure, knowledge.database.own_keys())
    return {variant_key(clause.term) for procedure in procedures for clause in procedure.clauses()}


def _check_arities(runs: Iterable[tuple[Indicator | None, Run]]) -> None:
    """`pos(small, red)` beside real examples is a slip, and not background knowledge."""
    for key, run in runs:
        if key and (name := key[0]) in _FORMS and key not in EXAMPLE_PREDICATES:
            for fact in (own for own in map(as_sentence, run) if indicator(own.term) == key):
                raise fact.error(f"{name} has the wrong number of arguments. Write {_FORMS[name]}.")


def _table_options(listed: Term) -> TableOptions:
    given = options_from(listed)
    flags = {name: given[name] == "true" for name in ("header", "labelled") if name in given}
    return TableOptions.of(**given | flags)
