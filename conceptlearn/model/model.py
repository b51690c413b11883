"""The model protocol. A model predicts, explains, prints, draws and saves itself."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar, Literal

from conceptlearn.data.schema import Attribute, Schema
from conceptlearn.data.table import Array, Table
from conceptlearn.errors import ConceptLearnError
from conceptlearn.logic.database import Database
from conceptlearn.logic.terms import Struct, Term
from conceptlearn.model.blocks import Block, Verbatim
from conceptlearn.model.shapes import Bars, Dendrogram, Graph, Margin, Outline

if TYPE_CHECKING:
    from conceptlearn.model.decision_list import DecisionList
    from conceptlearn.model.program import Program
    from conceptlearn.model.saving import Origin
    from conceptlearn.model.scorecard import Scorecard

Interface = Literal["model", "hypotheses", "version space", "program"]


class Model(ABC):
    schema: Schema
    # How messages name this kind of model.
    noun = "this model"
    # Which methods Python callers get.
    interface: ClassVar[Interface] = "model"
    # Whether it answers positive, negative or unknown, and not with any of the examples' classes.
    gives_verdicts: ClassVar[bool] = False

    # Predicting

    @abstractmethod
    def predict(self, table: Table) -> Array: ...

    @property
    def outcomes(self) -> Attribute:
        """The attribute in whose codes or numbers `predict` answers."""
        return self.schema.target

    @property
    def reads(self) -> Collection[int]:
        """The attributes on which predictions depend."""
        return range(len(self.schema.attributes))

    def can_place(self, position: int, value: Term) -> bool:
        """Whether it makes sense of a value of this attribute that no example had."""
        return False

    @property
    def has_probabilities(self) -> bool:
        return self.outcomes.is_coded and type(self).probabilities is not Model.probabilities

    def probabilities(self, table: Table) -> Array:
        """One row for each instance, and one column for each outcome."""
        raise ConceptLearnError(f"{self.noun} gives no probabilities. Learn a tree or rules.")

    def tally(self, table: Table) -> Array:
        """The sums of the labels under each of its parts, for a learner that can recount."""
        raise NotImplementedError

    # Explaining

    def reasons(self, table: Table) -> Iterable[list[Struct]] | None:
        """For each instance, the grounds for its answer. None says that the rules give them."""
        return None

    def grounds(self, table: Table) -> dict[str, Array]:
        """Columns that say what each answer rests on, such as the number of its rule."""
        return {}

    def details(self, examples: Table) -> list[Term]:
        """Its parts as facts to query. Without the examples, they are named by their numbers."""
        return []

    def boundaries(self) -> dict[str, Iterator[Term]]:
        """The members of S and G, for a model that has them."""
        return {}

    # As clauses

    def decision_list(self) -> DecisionList:
        raise ConceptLearnError(f"{self.noun} is not made of clauses. Learn a tree or rules.")

    @property
    def rule_count(self) -> int | None:
        """The number of its rules, if each has its own share of the examples."""
        return None

    @property
    def is_tree(self) -> bool:
        return False

    @property
    def program(self) -> Program | None:
        """The model as a logic program, or None if it is not one."""
        return None

    @property
    def scorecard(self) -> Scorecard | None:
        """The model as clauses whose points add up, if it is such."""
        return None

    # Its use of the background knowledge

    @property
    def uses_facts(self) -> bool:
        """Whether its instances name objects, which facts describe."""
        return False

    @property
    def uses_taxonomy(self) -> bool:
        return False

    def goals(self) -> list[tuple[Term, Term]]:
        """For each rule that it gives the solver: the head, and the body."""
        return []

    def moved_to(self, database: Database) -> Model:
        """The same model, with its goals solved in another program."""
        return self

    # Printing and drawing

    @abstractmethod
    def lines(self, most_rules: int | None = None) -> Iterable[str]: ...

    def plain_lines(self) -> Iterable[str]:
        """In words that need no Prolog, if `lines` does."""
        return self.lines()

    def blocks(self, most_rules: int) -> Iterable[Block]:
        """The model on a page."""
        return [Verbatim(list(self.lines(most_rules)))]

    def graph(self, most_leaves: int | None = None) -> Graph:
        return self.decision_list().graph(most_leaves)

    @property
    def picture_name(self) -> str | None:
        """The name of its own picture. Every model can also be drawn as regions."""
        return None

    def picture(self, most_leaves: int) -> Graph | Dendrogram | Bars:
        return self.graph(most_leaves)

    def importance(self) -> Counter[int]:
        """For each attribute, about how many examples it helps to decide."""
        return Counter(self.reads)

    def outlines(self, across: int, up: int) -> Iterable[Outline]:
        """What to draw over its regions in the plane of two attributes."""
        return []

    def drawn_margin(self) -> Margin | None:
        """What to mark on its regions, if it has a margin."""
        return None

    # Saving

    @abstractmethod
    def saved_lines(self, origin: Origin) -> Iterable[str]:
        """The `.cl` text that opens as this model, after the line with the format."""

    def session_lines(self, origin: Origin) -> Iterable[str]:
        """What makes it the current model, in a file that has its whole knowledge base."""
        return [origin.learning_line("?- ")]
