"""Loading programs and tables, and asking them things."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from conceptlearn.api.concepts import Hypotheses, add_example, remove_example
from conceptlearn.api.inputs import is_program
from conceptlearn.api.model import Model
from conceptlearn.api.programs import LogicProgram
from conceptlearn.api.version_space import VersionSpace
from conceptlearn.data.options import TableOptions
from conceptlearn.errors import ConceptLearnError, Location, plural
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.knowledge.checking.mistake import Mistake
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.loading.programs import load_file, load_program, rows_source
from conceptlearn.knowledge.named_learner import chosen_learner
from conceptlearn.knowledge.predicates import new_knowledge
from conceptlearn.knowledge.querying import ask, run_directives
from conceptlearn.knowledge.values import to_python
from conceptlearn.logic.syntax import Source, read_goal
from conceptlearn.model.model import Interface
from conceptlearn.model.options import checked
from conceptlearn.output.tables import linked_lines, table_lines
from conceptlearn.propositionalization import with_key_column
from conceptlearn.registry import options_for

if TYPE_CHECKING:
    from conceptlearn.api.evaluation import Evaluations
    from conceptlearn.knowledge.checking.classes import Script
    from conceptlearn.output.pictures.picture import Picture

_VersionSpaceLearner = Literal[
    "candidate_elimination", "specific_to_general", "general_to_specific"
]


class KnowledgeBase:
    """Clauses, examples and the current model. Knowledge bases share no state."""

    def __init__(self, knowledge: Knowledge | None = None) -> None:
        self.knowledge = knowledge or new_knowledge()

    @overload
    def learn(self, learner: _VersionSpaceLearner, /, **options: object) -> VersionSpace: ...

    @overload
    def learn(
        self, learner: Literal["find_s", "disjunctive"], /, **options: object
    ) -> Hypotheses: ...

    @overload
    def learn(self, learner: Literal["relational"], /, **options: object) -> LogicProgram: ...

    @overload
    def learn(self, learner: str | None = None, /, **options: object) -> Model: ...

    def learn(self, learner: str | None = None, /, **options: object) -> Model:
        """Learn a model, and make it the current one. `conceptlearn learners` lists the options.

        Without a learner, it is the one that the program names, with its options, or the default.
        """
        name, named_options = (learner, {}) if learner else chosen_learner(self.knowledge)
        return wrap(self.knowledge.learn(name, named_options | options))

    def evaluate(
        self,
        learners: str | Iterable[str] | Mapping[str, Mapping[str, object]] | None = None,
        /,
        **options: object,
    ) -> Evaluations:
        """Cross-validate one learner or several on the same folds.

        `folds`, `holdout`, `seed` and `curve` say how, and `time` or `group` names a column to
        split by. With `test`, they learn from all the examples and are scored on that table.
        Other options go to the learners that have them, and a dict gives each learner its own.
        """
        from conceptlearn.api.evaluation import Evaluations
        from conceptlearn.api.scoring import check_one_method, evaluate_on_test
        from conceptlearn.evaluation.splits import Plan
        from conceptlearn.evaluation.validation import evaluate

        problem = self.knowledge.state.problem
        test = options.pop("test", None)
        how = {f.name: options.pop(f.name) for f in fields(Plan) if f.name in options}
        check_one_method(how | {"test": test})
        plan = checked(Plan, "evaluate", how)
        linked = self.knowledge.state.examples.linked
        if linked and plan.group and plan.group in linked.own_keys:
            problem = with_key_column(problem, plan.group, linked.own_keys[plan.group])
        if not learners:
            learners, named_options = chosen_learner(self.knowledge)
            options = named_options | options
        chosen = options_for([learners] if isinstance(learners, str) else list(learners), options)
        if isinstance(learners, Mapping):
            chosen = {name: shared | dict(learners[name]) for name, shared in chosen.items()}
        class_weights = options.get("class_weights")
        if test is not None:
            return evaluate_on_test(self.knowledge, chosen, test, class_weights)
        return Evaluations(evaluate(problem, chosen, plan, class_weights))

    @property
    def model(self) -> Model:
        return wrap(self.knowledge.learned)

    def describe(self) -> str:
        """How the examples were understood: each column's type, gaps and values."""
        state = self.knowledge.state
        problem = state.problem
        lines = [*table_lines(problem.table), *linked_lines(state.examples.linked)]
        if problem.background and problem.has_background:
            from conceptlearn.relational.describing import background_lines

            lines += background_lines(problem.table, problem.background)
        return "\n".join(lines)

    def check(
        self,
        hypothesis: object = None,
        specific: Iterable[object] | None = None,
        general: Iterable[object] | None = None,
        *,
        empty: bool | None = None,
        after: int | None = None,
        tree: str | None = None,
        gains: Mapping[str, str | float] | None = None,
        entropy: str | float | None = None,
        at: str = "",
    ) -> list[Mistake]:
        """What is wrong with these answers, which are written as we print them.

        The first four are about the first `after` examples, or all. `gains` and `entropy` are
        those `at` a node such as `outlook = sunny`, or the root, and count to their last digit.
        """
        from conceptlearn.knowledge.checking.marking import Examiner

        if after is not None and all(a is None for a in (hypothesis, specific, general, empty)):
            raise ConceptLearnError("`after` is for a hypothesis, S, G or `empty`. Give one.")
        if at and not gains and entropy is None:
            raise ConceptLearnError("`at` is for a gain or an entropy. Give one.")
        examiner, found = Examiner(self.knowledge.state), list[Mistake]()
        if hypothesis is not None:
            found += examiner.hypothesis(after)(str(hypothesis))
        for name, members in ("S", specific), ("G", general):
            if members is not None:
                texts = [members] if isinstance(members, str) else map(str, members)
                found += examiner.boundary(name, after)(*texts)
        if empty is not None:
            found += examiner.emptiness(after)("yes" if empty else "no")
        if entropy is not None:
            found += examiner.bits(None, at)(str(entropy))
        for attribute, figure in (gains or {}).items():
            found += examiner.bits(attribute, at)(str(figure))
        return found if tree is None else found + examiner.tree()(tree)

    def mark(self, answers: str | os.PathLike[str], encoding: str | None = None) -> list[Script]:
        """Mark a CSV file that has a row for each student, and a column for each question."""
        from conceptlearn.knowledge.checking.classes import mark_class

        return mark_class(self.knowledge.state, Path(answers), encoding)

    def draw(self, kind: str = "hierarchy", goal: str | None = None) -> Picture:
        """The `hierarchy` of values, or the `proof` of a goal."""
        from conceptlearn.output.pictures.choosing import draw_knowledge

        return draw_knowledge(self.knowledge, kind, goal)

    def query(self, goal: str) -> Iterator[dict[str, Any]]:
        """One dict for each answer, found as it is asked for."""
        answers = ask(self.knowledge, read_goal(goal, operators=self.knowledge.database.operators))
        return ({name: to_python(term) for name, term in a.bindings.items()} for a in answers)

    def add_example(self, instance: object, label: object) -> None:
        add_example(self.knowledge, instance, label)

    def retract_example(self, instance: object) -> None:
        remove_example(self.knowledge, instance)

    def __repr__(self) -> str:
        if not (state := self.knowledge.state).has_schema:
            return "<knowledge base with no examples>"
        examples = plural(len(state.examples), "example")
        attributes = plural(len(state.schema.attributes), "attribute")
        return f"<knowledge base with {examples} of {attributes}>"


_INTERFACES: dict[Interface, type[Model]] = {
    "model": Model,
    "hypotheses": Hypotheses,
    "version space": VersionSpace,
    "program": LogicProgram,
}


def wrap(learned: Learned) -> Model:
    return _INTERFACES[learned.model.interface](learned)


def load(source: Any, **options: Any) -> KnowledgeBase:
    """Load a `.cl` file, a table file, a frame, a folder of tables or of parts, or a database.

    For a table, `target` names the column to predict, and `positive` the class that a version space
    is about. `ignore`, `nominal` and `numeric` name columns, and `missing` lists words.
    Among several tables, a column is `TABLE.COLUMN`, and `keys` declares links between them.
    """
    knowledge = new_knowledge()
    load_into(knowledge, source, TableOptions.of(**options))
    return KnowledgeBase(run_directives(knowledge))


def loads(text: str) -> KnowledgeBase:
    """Load a program from its text."""
    knowledge = new_knowledge()
    load_program(knowledge, Source(text, "<text>"))
    return KnowledgeBase(run_directives(knowledge))


def load_model(path: str | os.PathLike[str]) -> Model:
    """Open a model that was saved, or written by hand."""
    knowledge = new_knowledge()
    load_file(knowledge, Path(path))
    if not knowledge.inputs.is_judged:  # Saving a saved model again loses nothing.
        knowledge.files.discard(Path(path).absolute())
    if run_directives(knowledge).current is None:
        message = "this file holds no model. Save one with: conceptlearn learn FILE -o MODEL.cl"
        raise ConceptLearnError(message, Location(str(path)))
    return wrap(knowledge.learned)


def load_into(knowledge: Knowledge, source: Any, options: TableOptions) -> None:
    if is_program(source):
        load_file(knowledge, Path(source), options.encoding)
        _apply_to_program(knowledge, options, Location(str(source)))
    else:
        knowledge.supply([rows_source(source, options)], [])
    _ = knowledge.state


def _apply_to_program(knowledge: Knowledge, options: TableOptions, location: Location) -> None:
    if options != TableOptions(positive=options.positive, encoding=options.encoding):
        raise ConceptLearnError(
            "these options are for tables. In a program, give them to data/2.", location
        )
    if options.positive is not None:
        knowledge.inputs = replace(knowledge.inputs, positive=options.positive)
