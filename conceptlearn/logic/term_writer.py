"""Python source that builds terms, evaluates arithmetic and makes tests, for the compiler."""

from conceptlearn.logic.arithmetic import FUNCTIONS
from conceptlearn.logic.exceptions import need_callable
from conceptlearn.logic.terms import Struct, Term, Var, arguments, indicator, is_number

MAX_INLINE_DEPTH = 6
# On integers that pass the test, Python's operator gives Prolog's result.
_OPERATORS = {
    "+": ("+", "True"),
    "-": ("-", "True"),
    "*": ("*", "True"),
    "mod": ("%", "{1} > 0"),
    "//": ("//", "{0} >= 0 < {1}"),
}
_RELATIONS = {"<": "<", ">": ">", "=<": "<=", ">=": ">=", "=:=": "==", "=\\=": "!="}
_TYPE_TESTS = {"var": "is Var", "nonvar": "is not Var", "integer": "is int"}


class TermWriter:
    """`known` has the local that holds each variable of the clause, once it has one."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.constants: list[object] = []
        self.known: dict[Var, str] = {}
        self.indent, self.names = "  ", 0

    def emit(self, *lines: str) -> None:
        self.lines += [self.indent + line for line in lines]

    def constant(self, value: object) -> str:
        self.constants.append(value)
        return f"c{len(self.constants) - 1}"

    def local(self, value: str = "") -> str:
        self.names += 1
        if value:
            self.emit(f"v{self.names} = {value}")
        return f"v{self.names}"

    def follow(self, name: str) -> None:
        self.emit(f"while type({name}) is Var and {name}.ref is not None: {name} = {name}.ref")

    def build(self, term: Term) -> str:
        """The name of a local or constant that holds the term."""
        built: list[str] = []
        pending: list[Term | tuple[Struct]] = [term]
        while pending:
            part = pending.pop()
            if isinstance(part, tuple):
                start = len(built) - len(part[0].args)
                functor, parts = self.constant(part[0].name), ", ".join(built[start:])
                built[start:] = [made := self.local("new(Struct)")]
                self.emit(
                    f"{made}.name = {functor}; {made}.args = ({parts},); {made}.ground = False"
                )
            elif type(part) is Var:
                if part not in self.known:
                    self.known[part] = self.local("new(Var)")
                    self.emit(f"{self.known[part]}.ref = None")
                built.append(self.known[part])
            elif type(part) is Struct and not part.ground:
                pending += [(part,), *reversed(part.args)]
            else:
                built.append(self.constant(part))
        return built[0]

    def test(self, goal: Term) -> str:
        name, args = need_callable(goal)[0], arguments(goal)
        if name in _RELATIONS:
            return f"{self.number(args[0])} {_RELATIONS[name]} {self.number(args[1])}"
        self.follow(value := self.local(self.build(args[0])))
        return f"type({value}) {_TYPE_TESTS[name]}"

    def number(self, term: Term, depth: int = 0) -> str:
        """The name of a local or constant that holds the value of arithmetic."""
        if is_number(term):
            return self.constant(term)
        if (key := indicator(term)) in FUNCTIONS and key and depth < MAX_INLINE_DEPTH:
            operands = [self.number(arg, depth + 1) for arg in arguments(term)]
            applied = f"apply({', '.join([self.constant(FUNCTIONS[key]), *operands])})"
            if key[0] not in _OPERATORS or key[1] != 2:
                return self.local(applied)
            (left, right), (sign, test) = operands, _OPERATORS[key[0]]
            # A large result goes to `apply` after all, which checks its size.
            is_plain = f"type({left}) is int is type({right}) and {test.format(left, right)}"
            is_small = f"-2**62 < (made := {left} {sign} {right}) < 2**62"
            return self.local(f"made if {is_plain} and {is_small} else {applied}")
        name = self.local(self.build(term))
        self.follow(name)
        self.emit(f"if type({name}) is not int: {name} = evaluate({name})")
        return name


def is_test(goal: Term) -> bool:
    name, arity = indicator(goal) or ("", 0)
    return (arity == 2 and name in _RELATIONS) or (arity == 1 and name in _TYPE_TESTS)
