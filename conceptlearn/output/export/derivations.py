"""The clauses of a derived attribute as cases, for languages that have no solver.

This is symbolic execution: the clauses run on an unknown row, and each path collects the conditions
under which the solver would take it. The paths are in the solver's order, so the first whose
conditions hold gives the value.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from conceptlearn.data.schema import MISSING, Attribute, Kind, Schema, tidy_number
from conceptlearn.errors import ConceptLearnError
from conceptlearn.knowledge.predicates.dates import DAYS_BETWEEN, day_number
from conceptlearn.logic.arithmetic import COMPARISONS, evaluate
from conceptlearn.logic.database import Database
from conceptlearn.logic.exceptions import Thrown
from conceptlearn.logic.printing import brief
from conceptlearn.logic.taxonomy import Taxonomy
from conceptlearn.logic.terms import (
    Indicator,
    Struct,
    Term,
    Var,
    arguments,
    copy,
    deref,
    indicator,
    is_number,
    join,
    set_members,
    split,
    struct,
)
from conceptlearn.model.conditions import Missing, Not, OneOf
from conceptlearn.model.decision_list import DecisionList
from conceptlearn.model.rules import Goal
from conceptlearn.output.export.cases import (
    Case,
    Column,
    Comparison,
    Expression,
    Guard,
    NotAll,
    Operation,
)

# The number of paths can double with each goal. This keeps an export readable, and the stack small.
MAX_STEPS = 2_000
_ROUNDINGS = ("floor", "ceiling", "truncate", "round")
_FUNCTIONS = {
    *((name, 2) for name in ("+", "-", "*", "/", "min", "max")),
    *((name, 1) for name in ("-", "abs", "sqrt", "log", *_ROUNDINGS)),
}
# How each rounds its quotient.
_INTEGER_DIVISIONS = {"//": "truncate", "rem": "truncate", "div": "floor", "mod": "floor"}
_DATE_RELATIONS = {"@<": "<", "@>": ">", "@=<": "=<", "@>=": ">=", "==": "=:=", "\\==": "=\\="}


class _Row:
    """The instance that the clauses are asked about."""


type _Value = Term | Column | Operation | _Row


def derivations(model: DecisionList, database: Database, language: str) -> dict[int, list[Case]]:
    """The cases of each derived attribute that the rules test, by its position."""
    found: dict[int, list[Case]] = {}
    for number, rule in enumerate(model.rules, 1):
        for position in (c.attribute for c in rule.conditions if not isinstance(c, Goal)):
            attribute = model.schema.attributes[position]
            if not attribute.derived or position in found:
                continue
            try:
                found[position] = list(_Executor(model.schema, database).cases(attribute))
            except (_UntranslatableError, RecursionError) as error:
                cause = error if isinstance(error, _UntranslatableError) else "their length"
                raise ConceptLearnError(
                    f"rule {number} uses the derived attribute {brief(attribute.name)}, which"
                    f" {language} cannot express: its clauses are refused for {cause}."
                    " Export to Prolog."
                ) from None
    return found


class _UntranslatableError(Exception):
    """Its text names what stands in the way."""


@dataclass(frozen=True)
class _Path:
    guards: tuple[Guard, ...] = ()
    bindings: Mapping[Var, _Value] = field(default_factory=dict)
    is_error: bool = False

    def given(self, *guards: Guard) -> _Path:
        return replace(self, guards=tuple(dict.fromkeys((*self.guards, *guards))))

    def value_of(self, term: _Value) -> _Value:
        while isinstance(term, Var) and (term.ref is not None or term in self.bindings):
            term = self.bindings.get(term, deref(term))
        return term


class _Executor:
    def __init__(self, schema: Schema, database: Database) -> None:
        self.schema, self.database = schema, database
        self._steps = 0

    def cases(self, attribute: Attribute) -> Iterator[Case]:
        row, result = Var(), Var()
        start = _Path(bindings={row: _Row()})
        for path in self._solve(struct(attribute.name, row, result), start, ()):
            value = path.value_of(result)
            if path.is_error or value == MISSING:
                yield Case(path.guards, None, path.is_error)
            elif attribute.is_coded and isinstance(value, str | int | float):
                yield Case(path.guards, attribute.code_of(value))
            elif attribute.kind in (Kind.NUMERIC, Kind.INTEGER) and self._is_numeric(value):
                yield Case(path.guards, self._expression(result, path, []))
            else:
                raise _UntranslatableError("a result that is no number or fixed value")
            if not path.guards:
                return

    def _solve(self, goal: Term, path: _Path, callers: tuple[Indicator, ...]) -> list[_Path]:
        """The paths on which the goal succeeds, or raises an error."""
        if path.is_error:
            return [path]
        self._count_step()
        match goal := deref(goal):
            case "true":
                return [path]
            case "fail" | "false":
                return []
            case Struct(",", (first, rest)):
                starts = self._solve(first, path, callers)
                return [end for start in starts for end in self._solve(rest, start, callers)]
            case Struct(";", (Struct("->", (test, then)), otherwise)):
                return self._choose(test, then, otherwise, path, callers)
            case Struct(";", (first, second)):
                return self._solve(first, path, callers) + self._solve(second, path, callers)
            case Struct("->", (test, then)):
                return self._choose(test, then, "fail", path, callers)
            case Struct("\\+", (test,)):
                return self._choose(test, "fail", "true", path, callers)
            case Struct("\\=", (left, right)):
                return self._choose(struct("=", left, right), "fail", "true", path, callers)
            case Struct("=", (left, right)):
                return self._unify(left, right, path)
            case Struct("is", (result, formula)):
                faults: list[Guard] = []
                value = self._expression(formula, path, faults)
                if not isinstance(path.value_of(result), Var):
                    raise _UntranslatableError(f"the goal {brief(goal)}")
                return _errors(path, faults) + self._unify(result, value, path)
            case Struct(name, (left, right)) if name in COMPARISONS:
                faults = []
                sides = [self._expression(side, path, faults) for side in (left, right)]
                return [*_errors(path, faults), path.given(Comparison(name, *sides))]
            case Struct(name, (left, right)) if name in _DATE_RELATIONS:
                return self._compare_terms(goal, path, callers)
        if (key := indicator(goal)) and self.database.defines(key):
            if key in callers or self.database.is_tabled(key):
                raise _UntranslatableError(f"the recursive or tabled goal {brief(goal)}")
            return self._solve(self._unfolded(goal, key), path, (*callers, key))
        if key == DAYS_BETWEEN:
            return self._days_between(goal, path)
        return self._read(goal, path)

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise _UntranslatableError("their length")

    def _choose(
        self, test: Term, then: Term, otherwise: Term, path: _Path, callers: tuple[Indicator, ...]
    ) -> list[_Path]:
        """If-then-else commits to the test's first proof, so later paths exclude each one."""
        paths, unproved = [], path
        for proof in self._solve(test, path, callers):
            own = proof.guards[len(path.guards) :]
            committed = replace(proof, guards=unproved.given(*own).guards)
            paths += self._solve(then, committed, callers)
            if not own:
                return paths
            if not proof.is_error:
                unproved = unproved.given(NotAll(own))
        return paths + self._solve(otherwise, unproved, callers)

    def _unfolded(self, goal: Term, key: Indicator) -> Term:
        """A call as the disjunction of its clauses, with each cut as an if-then-else."""
        rest: Term = "fail"
        for clause in reversed(list(self.database.procedure(key).clauses())):
            self._count_step()
            head, body = arguments(copy(struct(":-", clause.head, clause.body)))
            pairs = zip(arguments(goal), arguments(head), strict=True)
            goals: list[Term] = [*(struct("=", *pair) for pair in pairs), *split(",", body)]
            if "!" in goals:
                cut = goals.index("!")
                first = struct("->", join(",", goals[:cut]), join(",", goals[cut + 1 :]))
            else:
                # The `true` keeps a lone `If -> Then` from taking the next clause as its else.
                first = struct(",", "true", join(",", goals))
            rest = struct(";", first, rest)
        return rest

    def _read(self, goal: Term, path: _Path) -> list[_Path]:
        """A goal that reads one of the row's own columns."""
        name, args = getattr(goal, "name", None), [path.value_of(a) for a in arguments(goal)]
        columns = self.schema.argument_names
        match name, args:
            case "missing", [_Row(), str(column)] if column in columns:
                return [path.given(Missing(self.schema.positions[column]))]
            case "value", [_Row(), str(column), wanted] if column in columns:
                return self._read_value(self.schema.positions[column], wanted, path)
            case str(column), [_Row(), wanted] if column in columns and column != "missing":
                return self._read_value(self.schema.positions[column], wanted, path)
        raise _UntranslatableError(f"the goal {brief(goal)}")

    def _read_value(self, position: int, wanted: _Value, path: _Path) -> list[_Path]:
        path = path.given(Not(Missing(position)))
        if isinstance(wanted, Var):
            return self._unify(wanted, Column(position), path)
        attribute = self.schema.attributes[position]
        if isinstance(wanted, Column | Operation | _Row):
            raise _UntranslatableError(f"matching {brief(attribute.name)} with another value")
        members, taxonomy = set_members(wanted), Taxonomy(self.database)
        if taxonomy and any(taxonomy.has_node(m) or taxonomy.may_be_node(m) for m in members):
            raise _UntranslatableError(f"the node {brief(wanted)}")
        return [path.given(self._equality(position, members))]

    def _equality(self, position: int, constants: Sequence[Term]) -> Guard:
        attribute = self.schema.attributes[position]
        match constants:
            case _ if attribute.is_coded:
                codes = tuple(map(attribute.code_of, constants))
                if all(code in attribute.codes for code in codes):
                    return OneOf(position, codes)
            case [int(number) | float(number)] if self._is_numeric(Column(position)):
                # A whole value is read as an integer, which does not unify with 2.0.
                if type(tidy_number(number)) is type(number):
                    return Comparison("=:=", Column(position), number)
        written = brief(join(",", constants))
        raise _UntranslatableError(f"matching {brief(attribute.name)} with {written}")

    def _unify(self, left: _Value, right: _Value, path: _Path) -> list[_Path]:
        left, right = path.value_of(left), path.value_of(right)
        if left is right:
            return [path]
        for one, other in ((left, right), (right, left)):
            if isinstance(one, Var):
                return [replace(path, bindings={**path.bindings, one: other})]
            if isinstance(one, Column) and isinstance(other, str | int | float):
                return [path.given(self._equality(one.position, [other]))]
        if isinstance(left, str | int | float) and isinstance(right, str | int | float):
            return [path] if (type(left), left) == (type(right), right) else []
        raise _UntranslatableError("unifying compound or computed values")

    def _compare_terms(
        self, goal: Struct, path: _Path, callers: tuple[Indicator, ...]
    ) -> list[_Path]:
        """Dates are atoms that sort. Between other known values, `==` is unification."""
        sides = [path.value_of(side) for side in goal.args]
        dates = [s for s in sides if isinstance(s, Column) and self._kind(s) is Kind.DATE]
        if len(dates) == 2:
            return [path.given(Comparison(_DATE_RELATIONS[goal.name], *dates))]
        if goal.name.startswith("@") or any(isinstance(side, Var) for side in sides):
            raise _UntranslatableError(f"the goal {brief(goal)}")
        return self._solve(struct(goal.name.removesuffix("="), *goal.args), path, callers)

    def _days_between(self, goal: Term, path: _Path) -> list[_Path]:
        earlier, later, result = map(path.value_of, arguments(goal))
        if MISSING in (earlier, later):
            return []
        days = Operation("-", (self._day_number(later), self._day_number(earlier)))
        if isinstance(result, int):
            return [path.given(Comparison("=:=", days, result))]
        return self._unify(result, days, path)

    def _day_number(self, date: _Value) -> Expression:
        if isinstance(date, Column):
            if self._kind(date) is Kind.DATE:
                return Operation("day", (date,))
            date = self.schema.attributes[date.position].name
        elif isinstance(date, Operation | _Row):
            raise _UntranslatableError("counting days from what is not a date")
        elif (number := day_number(date)) is not None:
            return number
        raise _UntranslatableError(f"counting days from {brief(date)}, which is not a date")

    def _kind(self, column: Column) -> Kind:
        return self.schema.attributes[column.position].kind

    def _is_numeric(self, value: _Value) -> bool:
        if isinstance(value, Column):
            return self._kind(value) in (Kind.NUMERIC, Kind.INTEGER)
        return isinstance(value, int | float | Operation)

    def _expression(self, term: Term, path: _Path, faults: list[Guard]) -> Expression:
        """Add to `faults` each condition under which evaluating it is an error."""
        value = path.value_of(term)
        if isinstance(value, int | float | Column | Operation) and self._is_numeric(value):
            # A variable's expression is written out at each use.
            for _ in range(_size(value)):
                self._count_step()
            return value
        if isinstance(value, Column):
            name = self.schema.attributes[value.position].name
            raise _UntranslatableError(f"arithmetic on {brief(name)}, which is not numeric")
        if not isinstance(value, str | Struct):
            raise _UntranslatableError("arithmetic on what is not a number")
        name = value if isinstance(value, str) else value.name
        operands = tuple(self._expression(part, path, faults) for part in arguments(value))
        numbers = [operand for operand in operands if is_number(operand)]
        if len(numbers) == len(operands):
            try:
                return evaluate(struct(name, *numbers) if numbers else name)
            except Thrown:
                raise _UntranslatableError(f"the expression {brief(value)}") from None
        match name, operands:
            case "+" | "float", (operand,):
                return operand
            case "**" | "^", (base, 2):
                return Operation("*", (base, base))
            case _, (dividend, divisor) if name in _INTEGER_DIVISIONS:
                faults += [*_fractions(dividend), *_fractions(divisor)]
                if not (is_number(divisor) and divisor):
                    faults.append(Comparison("=:=", divisor, 0))
                return _integer_division(name, dividend, divisor)
            case "/", (_, divisor) if not (is_number(divisor) and divisor):
                faults.append(Comparison("=:=", divisor, 0))
            case "sqrt" | "log", (operand,):
                faults.append(Comparison("<" if name == "sqrt" else "=<", operand, 0))
        if (name, len(operands)) not in _FUNCTIONS:
            raise _UntranslatableError(f"the function {brief(name)}/{len(operands)}")
        return Operation(name, operands)


def _integer_division(name: str, dividend: Expression, divisor: Expression) -> Operation:
    quotient = Operation(_INTEGER_DIVISIONS[name], (Operation("/", (dividend, divisor)),))
    if name in ("//", "div"):
        return quotient
    return Operation("-", (dividend, Operation("*", (divisor, quotient))))


def _fractions(operand: Expression) -> list[Guard]:
    """The conditions under which the solver has it as a float, where it needs an integer."""
    match operand:
        case int():
            return []
        case Column():
            return [Comparison("=\\=", operand, Operation("floor", (operand,)))]
        case Operation(name, _) if name in (*_ROUNDINGS, "day"):
            return []
        case Operation("+" | "-" | "*" | "abs", operands):
            return [guard for part in operands for guard in _fractions(part)]
    raise _UntranslatableError("an integer division of what may be a float")


def _size(expression: Expression) -> int:
    return 1 + sum(map(_size, expression.operands)) if isinstance(expression, Operation) else 1


def _errors(path: _Path, faults: Sequence[Guard]) -> list[_Path]:
    return [replace(path.given(fault), is_error=True) for fault in faults]
