"""A learned model, for Python callers."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from conceptlearn.api.answers import answers, class_probabilities, predicted_labels
from conceptlearn.api.frames import Tabular
from conceptlearn.api.inputs import instance_term, is_term
from conceptlearn.api.rows import asked_rows, labelled_rows, rows_for
from conceptlearn.data.aggregates import need_same_aggregates
from conceptlearn.data.cells import Sheet
from conceptlearn.data.coding import named_class
from conceptlearn.data.labels import labels, python_value
from conceptlearn.data.new_rows import read_cells
from conceptlearn.data.nominal import cell_term
from conceptlearn.data.options import TableOptions
from conceptlearn.data.partitioned.sources import whole_sheet
from conceptlearn.data.schema import MISSING
from conceptlearn.data.table import Table
from conceptlearn.errors import harmless, recording
from conceptlearn.files import protecting, write_text
from conceptlearn.knowledge.arguments import as_row
from conceptlearn.knowledge.describing import Fidelity
from conceptlearn.knowledge.learned import Learned
from conceptlearn.knowledge.loading.new_facts import need_same_derivations
from conceptlearn.logic.printing import show
from conceptlearn.logic.terms import Term
from conceptlearn.model import rules
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.learner import Exercise
from conceptlearn.model.listing import RulePrinter, laid_out
from conceptlearn.model.plain import plain_conjunction
from conceptlearn.model.wording import condition_text
from conceptlearn.output.documents import render
from conceptlearn.output.explanations import explanations
from conceptlearn.output.export import export
from conceptlearn.output.export.model_file import model_text
from conceptlearn.output.text import model_blocks, model_lines, step_lines

if TYPE_CHECKING:
    from conceptlearn.api.evaluation import Evaluations
    from conceptlearn.output.pictures.picture import Picture

RULES_IN_A_REPR = 30


@dataclass(frozen=True, repr=False)
class Rule:
    """One clause of a model. `support` counts the examples for which it is the first to hold."""

    _model: DecisionList
    _rule: rules.Rule
    # In a scorecard, what it is worth.
    points: int | None = None

    @property
    def conditions(self) -> tuple[str, ...]:
        return tuple(condition_text(self._model.schema, c) for c in self._rule.conditions)

    @property
    def plain(self) -> str:
        """All its conditions in plain words."""
        return plain_conjunction(self._model.schema, self._rule.conditions)

    @property
    def label(self) -> Any:
        if self.points is not None and not self._model.outcomes.is_coded:
            return self._model.outcomes.name
        return labels(self._model.outcomes, np.array([self._rule.outcome])).tolist()[0]

    @property
    def support(self) -> float:
        return self._rule.support

    @property
    def confidence(self) -> float | None:
        """The share of those examples that have its class, or None if there are none."""
        return self._rule.correct / self.support if self.support else None

    @property
    def is_fallback(self) -> bool:
        return self._rule.fallback

    def __repr__(self) -> str:
        printer = RulePrinter(self._model.schema)
        if self.points is None:
            return printer.clause(self._rule)
        head = f"points(X, {show(cell_term(self.label))}, {self.points})"
        return laid_out(head, *printer.body(self._rule))


@dataclass(frozen=True)
class Comparison:
    """True if there is no counter-example. One has a value for each attribute that matters."""

    counter_example: dict[str, object] | None

    def __bool__(self) -> bool:
        return self.counter_example is None


class Model(Tabular):
    def __init__(self, learned: Learned) -> None:
        self.learned = learned
        learned.knowledge.followers.add(learned)

    @property
    def classes(self) -> list[Any]:
        """The labels, in the order of the columns of `probabilities`."""
        outcomes = self.learned.model.outcomes
        return list(labels(outcomes, np.arange(1, len(outcomes.values) + 1)).tolist())

    @property
    def rules(self) -> list[Rule]:
        if card := self.learned.model.scorecard:
            return list(map(partial(Rule, card.bodies), card.rules, card.points, strict=False))
        model = self.learned.model.decision_list()
        return [Rule(model, rule) for rule in model.rules]

    def predict(self, table: Any, **options: Any) -> Any:
        """A label for each row of a frame or a table file. The options are those of `load`."""
        return answers(predicted_labels, self, table, options, "prediction")

    def probabilities(self, table: Any, **options: Any) -> Any:
        return answers(class_probabilities, self, table, options, "probability")

    def classify(self, instance: object) -> Any:
        """The label of one instance: a term's text, its values in order, or a dict."""
        model = self.learned.model
        return labels(model.outcomes, model.predict(self.code_one(instance))).tolist()[0]

    def plain(self) -> str:
        """The model in plain words. Only rules, trees and scorecards differ from `str`."""
        return harmless("\n".join(self.learned.model.plain_lines()))

    def trace(self) -> Iterator[str]:
        """The lines that tell how the model came about."""
        return step_lines(self.learned)

    def explain(self, table: Any, **options: Any) -> Any:
        """For each row, a line that says why it gets its answer."""
        return answers(explanations, self, table, options, "explanation")

    def evaluate(
        self, table: Any, *, against: object = None, class_weights: object = None, **options: Any
    ) -> Evaluations:
        """Score this model, rule by rule, on labelled rows or on a `.cl` file's examples.

        `against` is a model, or a list or dict of them, to score on the same rows.
        `class_weights` give the cost of getting an example of each class wrong.
        """
        from conceptlearn.api.scoring import compare_models, named_models, score_model

        if against is not None:
            models = named_models(self, against)
            return compare_models(models, table, class_weights=class_weights, **options)
        return score_model(self, table, options, class_weights)

    def refit(self, table: Any, extend: bool = False, **options: Any) -> Model:
        """A new model with the same rules, counted afresh on labelled rows.

        With `extend`, rules that are learned from the uncovered rows replace the default clause.
        The options are those of `load` and, with `extend`, those of the learner `rules`.
        """
        from conceptlearn.knowledge import refitting

        refitting.need_rules(self.learned.model, extend)
        reading, settings = refitting.split_options(options, extend)
        given = TableOptions.of(**reading)
        sheet = self.sheet(table, **reading)
        source, inputs = self, self.learned.knowledge.files
        if extend and (wider := refitting.with_other_columns(self.learned, sheet, given)):
            source = _reopened(model_text(wider), None, inputs)
        learned, rows = asked_rows(source.learned, sheet, reading, every_column=extend)
        labelled = refitting.labelled_table(sheet, rows, given)
        model = refitting.refitted(learned.model.decision_list(), labelled, settings)
        # In a knowledge base of its own, its queries see the new classes and values too.
        return _reopened(model_text(learned.with_model(model)), None, inputs)

    def describe(self, table: Any = None, names: Sequence[object] = (), **options: object) -> Model:
        """Rules that are fitted to this model's answers, on its examples or on another table.

        `names` name its clusters. The options are those of `rules`. The result has a `fidelity`.
        """
        return self.describe_on(table, {}, names, options)

    def describe_on(
        self,
        table: Any,
        reading: dict[str, Any],
        names: Sequence[object],
        options: dict[str, object],
    ) -> Model:
        learned, rows = self.learned, None
        if table is not None:
            learned, rows = asked_rows(self.learned, table, reading, every_column=True)
        return Model(learned.described(rows, list(map(cell_term, names)), options))

    @property
    def fidelity(self) -> float | None:
        """For a description, how far it agrees with its model on held-out rows."""
        return self.learned.fidelity.score if self.learned.fidelity else None

    @property
    def details(self) -> list[Term]:
        """Centres, support vectors, margins and the like, as terms."""
        return self.learned.model.details(self.learned.state.problem.table)

    def formula(self, label: object, missing: bool = False) -> Any:
        """The condition for a class as a SymPy formula, simplified within the domains."""
        from conceptlearn.output.export.formulas import simplified_formula

        model = self.learned.model.decision_list().with_nodes_listed()
        return simplified_formula(model, named_class(model.outcomes, label) or 0, missing)

    def equivalent(self, other: Model, missing: bool = False) -> Comparison:
        """Whether two models agree on every instance. With `missing`, on incomplete ones too."""
        return self._compare(other, None, missing)

    def implies(self, other: Model, label: object, missing: bool = False) -> Comparison:
        """Whether the other model gives this class wherever this one does."""
        return self._compare(other, named_class(self.learned.model.outcomes, label), missing)

    def _compare(self, other: Model, label: Term | None, missing: bool) -> Comparison:
        from conceptlearn.model.comparing import counter_example

        ours, theirs = (m.learned.model.decision_list().with_nodes_listed() for m in (self, other))
        need_same_derivations(self.learned, other.learned)
        need_same_aggregates(ours.schema.reading, theirs.schema.reading)
        if (found := counter_example(ours, theirs, label, missing)) is None:
            return Comparison(None)
        return Comparison({k: None if v == MISSING else python_value(v) for k, v in found.items()})

    def worked(self, form: str = "text", mitchell: bool = False, instance: object = None) -> str:
        """Every step as a textbook prints it: as text, markdown, latex or html."""
        asked = None if instance is None else self.code_one(instance)
        return render(self.learned.worked(Exercise(mitchell, asked)), form)

    def draw(self, kind: str | None = None, x: str | None = None, y: str | None = None) -> Picture:
        """A tree, a lattice, a dendrogram, or the regions over the attributes `x` and `y`."""
        from conceptlearn.output.pictures.choosing import draw_model

        return draw_model(self.learned, kind, x, y)

    def report(self, title: str = "Report", table: Any = None, **options: Any) -> str:
        """One HTML page that tells what the model says, and how well it does.

        With a labelled `table`, it is tried on those rows. The options are those of `load`.
        """
        from conceptlearn.output.report import subject
        from conceptlearn.output.report.page import page

        if table is None:
            return page(subject.on_own_examples(self.learned), title)
        read = labelled_rows if subject.predicts_the_target(self.learned) else asked_rows
        with recording(notices := list[str]()):
            learned, rows = read(self.learned, table, options)
        return page(subject.on_table(learned, rows, notices), title)

    def export(
        self,
        language: str,
        dialect: str | None = None,
        typed: bool = False,
        probability: object = None,
    ) -> str:
        """With `typed`, SQL is short, and needs typed, clean columns in which missing is NULL.

        With a class as `probability`, SQL gives the probability of that class.
        """
        return export(self.learned, language, dialect, typed, probability)

    def save(self, path: str | os.PathLike[str]) -> None:
        with protecting(self.learned.knowledge.files):
            write_text(Path(path), model_text(self.learned))

    def __reduce__(self) -> tuple[Callable[..., Model], tuple[object, ...]]:
        """For pickle, joblib and deepcopy, a model is its `.cl` text."""
        learned = self.learned
        return _reopened, (model_text(learned), learned.fidelity, learned.knowledge.files)

    def sheet(self, source: Any, **options: Any) -> Sheet:
        return whole_sheet(rows_for(self.learned, source, options))

    def code(self, source: Any, **options: Any) -> Table:
        """A frame or a table file, typed as the model's examples were."""
        return asked_rows(self.learned, source, options)[1]

    def code_one(self, instance: object) -> Table:
        schema = self.learned.model.schema
        term = instance_term(self.learned.knowledge, instance, schema)
        term = as_row(self.learned.state, term)
        return self.learned.code([term if is_term(instance) else read_cells(term, schema)])

    def _records(self) -> list[dict[str, object]]:
        own = "points" if self.learned.model.scorecard else "is_fallback"
        parts = ("label", "support", "confidence", own)
        return [
            {
                "conditions": rule.plain,
                **{part: getattr(rule, part) for part in parts},
                "clause": repr(rule),
            }
            for rule in self.rules
        ]

    def _repr_html_(self) -> str:
        return render(model_blocks(self.learned), "html")

    def __str__(self) -> str:
        return "\n".join(model_lines(self.learned))

    def __repr__(self) -> str:
        return "\n".join(model_lines(self.learned, RULES_IN_A_REPR))


def _reopened(text: str, fidelity: Fidelity | None, inputs: set[Path]) -> Model:
    from conceptlearn.api.knowledge_base import loads

    model = loads(text).model
    model.learned.fidelity = fidelity
    model.learned.knowledge.files |= inputs
    return model
