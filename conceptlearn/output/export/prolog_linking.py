"""The predicates that a Prolog export needs, their names there, and what GNU Prolog lacks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from conceptlearn.data.schema import Schema
from conceptlearn.errors import ConceptLearnError, notify
from conceptlearn.knowledge.predicates.dates import DAYS_BETWEEN
from conceptlearn.knowledge.predicates.library import library_database
from conceptlearn.logic.arithmetic import COMPARISONS
from conceptlearn.logic.builtins import CORE
from conceptlearn.logic.builtins.notation import PHRASE
from conceptlearn.logic.control import MAX_EXTRA_ARGUMENTS, TRANSPARENT
from conceptlearn.logic.database import Database, describe
from conceptlearn.logic.grammar_rules import body_goal
from conceptlearn.logic.printing import Style, show
from conceptlearn.logic.syntax import Sentence
from conceptlearn.logic.terms import (
    NIL,
    Indicator,
    String,
    Struct,
    Term,
    Var,
    arguments,
    deref,
    indicator,
    is_struct,
    join,
    make_clause,
    split_clause,
    struct,
    subterms,
)
from conceptlearn.model.clauses import predicate_name
from conceptlearn.model.listing import clause_text
from conceptlearn.model.program import Program
from conceptlearn.output.export.prolog_runtime import (
    ARITHMETIC,
    ARITHMETIC_KEYS,
    DAYS,
    DAYS_KEYS,
    ROW_KEYS,
)

PORTABLE = Style(portable=True)
_UNPORTABLE_FUNCTION = re.compile(
    r"(/|\*\*|\^|log)/2|(round|integer|truncate|floor|ceiling|float_\w+_part|log2)/1"
)
# What GNU Prolog 1.4.5 or SWI-Prolog 9 keeps for itself, besides our own built-ins.
_RESERVED = re.compile(
    r"""(\$|\#|fd_|g_|sr_|socket_|thread_|mutex_|message_queue_).*
    | \w+_(to|from)_(atom|chars|codes)/\d | (open|close)_(in|out)put_\w+_stream/\d
    | (call|call_with_args|maplist)/\d+ | (get|peek|put|unget)_(byte|char|code)/[12]
    | (abort|break|debug|debugging|nodebug|nospyall|notrace|randomize|repeat|seen|stop|told
        |top_level|trace|wam_debug)/0
    | (at_end_of_stream|flush_output|halt|listing|nl|shell|statistics)/[012]
    | (abolish|acyclic_term|add_linedit_completion|append|architecture|argument_(counter|list)
        |(change|delete|library|make|working)_directory|consult|cpu_time
        |current_(atom|input|output|stream)|date_time|delete_file|file_exists|fork_prolog
        |(non_)?generic_var|get|get0|[gs]et_(linedit_prompt|seed)|get_print_stream|host_name
        |initialization|is_(absolute|relative)_file_name|is_list|keysort|leash|list
        |list_or_partial_list|load|multifile|name_singleton_vars|non_fd_var|nospy|not|os_version
        |partial_list|portray|prolog_(list_goal|pid)|put|rational|(read|write)_pl_state_file
        |(real|system|user)_time|see|seeing|set_(input|output)|skip|sleep|sort|spy|string|tab|tell
        |telling|unlink)/1
    | (close|display|get_key(_no_echo)?|msort|new_atom|portray_clause|print|read|system|writeq?
        |read_(atom|integer|number|token)|write_canonical)/[12]
    | ((absolute|prolog)_file_name|add_stream_(alias|mirror)|argument_value|bind_variables|call_det
        |(atom|file|message|predicate|stream)_property|(current_)?char_conversion|create_pipe
        |(character|line)_count|current_(alias|bip_name|mirror|prolog_flag)|directory_files|environ
        |expand_(answer|term)|file_(permission|search_path)|find_linedit_completion|flatten|forall
        |hostname_address|last|last_read_start_line_column|(line|stream)_position|lower_upper
        |(max|min|sum)_list|member|memberchk|name|name_query_vars|number_atom|permutation|prefix
        |prolog_(file_type|load_file)|remove_stream_mirror|rename_file|reverse|send_signal
        |set_bip_name|set_stream_(buffering|eof_action|position|type)|socket|sublist|succ|suffix
        |temporary_name|term_ref|wait|with_mutex|[-+*/.:|]|//|=>|:-|-->|\{\})/2
    | (format|phrase|read_term|resource|spawn|write_term)/[23]
    | (append|between|current_op|delete|exception|for|message_hook|nth[01]?|op|popen|subtract
        |(set_)?stream_line_column|spypoint_condition|temporary_file|term_variables)/3
    | (decompose_file_name|expand_query|findall|seek|syntax_error_info)/4
    | (numbervars|random)/[13] | (open|setarg)/[34] | select/[35] | exec/[45]
    | ((goal|term)_expansion|term_hash)/[24]""",
    re.VERBOSE | re.DOTALL,
)
# For built-ins that take goals: where these stand, and how many arguments each is given.
_GOAL_ARGUMENTS: dict[Indicator, dict[int, int]] = {
    **{key: dict.fromkeys(range(key[1]), 0) for key in [*TRANSPARENT, ("\\+", 1), ("once", 1)]},
    **{(name, 3): {1: 0} for name in ("findall", "bagof", "setof")},
    **{("call", extra + 1): {0: extra} for extra in range(MAX_EXTRA_ARGUMENTS + 1)},
    ("catch", 3): {0: 0, 2: 0},
    ("^", 2): {1: 0},
}
_TAKE_A_CLAUSE = {("asserta", 1), ("assertz", 1), ("retract", 1), ("retractall", 1), ("clause", 2)}
_NEED_OF_BUILT_IN = {
    **dict.fromkeys(
        ["atom_length", "atom_chars", "atom_codes", "char_code", "sub_atom"],
        "Unicode atoms, if the text that it takes apart is not ASCII",
    ),
    **dict.fromkeys(
        ["sort", "keysort", "setof", "compare", "@<", "@>", "@=<", "@>="],
        "sorting by value, if the terms that it orders mix integers and floats",
    ),
}
# GNU Prolog's flags on a 64-bit machine. Of its 32,768 atoms, it uses some itself.
_GNU_INTEGERS = range(-(2**60), 2**60)
_GNU_MAX_ARITY = 255
_GNU_FREE_ATOMS = 30_000
# A longer text may overflow the default stack of its compiler.
_GNU_SAFE_LENGTH = 150_000


class Predicate(NamedTuple):
    """`owner` has its clauses. The predicate that reads a column has no owner."""

    owner: Database | None
    key: Indicator


class Linker:
    """Finds the predicates that a model calls, and names them so that every Prolog takes them."""

    def __init__(self, database: Database, schema: Schema, program: Program | None = None) -> None:
        self.database, self.schema, self.program = database, schema, program
        # A program may be asked with variables, so its arguments are left alone if they can be.
        self.tidies_rows = not program or bool(schema.reading.missing)
        self._taken = ARITHMETIC_KEYS | (ROW_KEYS if self.tidies_rows else set())
        self._key = program.key if program else (predicate_name(schema), 2)
        self._has_own_days = self._key == DAYS_BETWEEN or database.defines(DAYS_BETWEEN)
        if not self._has_own_days:
            self._taken |= DAYS_KEYS
        self.entry = self._new_name(self._key, "predicted_", keep=True)
        self._names: dict[Predicate, str] = {}
        if program:
            inner = self._new_name(self._key, "learned_") if self.tidies_rows else self.entry
            self._names[Predicate(database, self._key)] = inner
        self._found = list(self._names)
        self._goal_arguments = defaultdict[Predicate, dict[int, int]](dict)
        self._called_variables: dict[Var, int] = {}
        self._dynamic: set[Indicator] = set()
        self._needs: dict[str, None] = {}
        self._atoms: set[str] = set()
        self._uses_arithmetic = False
        self._uses_days = False

    def link(self, goals: Sequence[Term]) -> None:
        """Follow the goals' calls. Finding that an argument is a goal may lead to more."""
        known = -1
        while known < (known := sum(map(len, self._goal_arguments.values()))):
            for goal in goals:
                self.goal(goal)
            for predicate in self._found:
                for clause, _ in self._clauses(predicate):
                    self.clause(predicate, clause)

    def goal(self, term: Term, scope: Database | None = None, extra: int = 0) -> Term:
        """A goal as the export calls it. A closure will be given `extra` more arguments."""
        term, scope = deref(term), scope or self.database
        if type(term) is Var:
            self._called_variables[term] = extra
        if (written := indicator(term)) is None:
            return term
        name, args = written[0], list(arguments(term))
        key = name, len(args) + extra
        if key in _GOAL_ARGUMENTS or key in CORE:
            if name in _NEED_OF_BUILT_IN:
                self._needs[_NEED_OF_BUILT_IN[name]] = None
            if not extra and (name == "is" or name in COMPARISONS) and _is_unportable(term):
                self._uses_arithmetic = True
                return struct("arithmetic", term)
            if written in _TAKE_A_CLAUSE:
                args[0] = self._changed_clause(args[0])
            goal_arguments = _GOAL_ARGUMENTS.get(key, {})
        elif not self.program and key in (("value", 3), ("missing", 2)) and not scope.defines(key):
            return term
        elif self._is_phrase(key, scope):
            if not extra and type(deref(args[0])) is not Var:
                body, start, end = (*args, NIL)[:3]
                # Translating the body shows which nonterminals it calls.
                return self.goal(struct("call", body_goal(body, start, end)), scope)
            goal_arguments = {0: 2}
        elif key == DAYS_BETWEEN and not self._has_own_days:
            self._uses_days = True
            return term
        else:
            predicate = self._predicate(key, scope)
            name, goal_arguments = self._names[predicate], self._goal_arguments[predicate]
        for position, given in goal_arguments.items():
            if position < len(args):
                args[position] = self.goal(args[position], scope, given)
        return _compound(name, args)

    def clause(self, predicate: Predicate, clause: Term) -> Term:
        """A clause as the export has it."""
        head, body = split_clause(clause)
        self._called_variables.clear()
        body = [self.goal(goal, predicate.owner) for goal in body]
        for position, argument in enumerate(map(deref, arguments(head))):
            if type(argument) is Var and argument in self._called_variables:
                self._goal_arguments[predicate][position] = self._called_variables[argument]
        return make_clause(_compound(self._names[predicate], arguments(head)), body)

    def _is_phrase(self, key: Indicator, scope: Database) -> bool:
        is_column = key[1] == 2 and not self.program and key[0] in self.schema.positions
        return key in PHRASE and key != self._key and not (is_column or scope.defines(key))

    def _changed_clause(self, clause: Term) -> Term:
        """The argument of `assertz` or the like, whose predicate must then be dynamic."""
        key = indicator(split_clause(clause)[0])
        if key is None or not self.database.defines(key):
            return clause
        self._dynamic.add(key)
        if is_struct(clause := deref(clause), ":-", 2):
            return struct(":-", *map(self.goal, clause.args))
        return self.goal(clause)

    def _predicate(self, key: Indicator, scope: Database) -> Predicate:
        is_users = scope is self.database
        if scope.defines(key) or (is_users and self.program and key == self._key):
            predicate = Predicate(scope, key)
        elif is_users and not self.program and key[1] == 2 and key[0] in self.schema.positions:
            predicate = Predicate(None, key)
        elif library_database().defines(key):
            predicate = Predicate(library_database(), key)
        else:
            raise ConceptLearnError(
                f"cannot export a call of {describe(key)}: ISO Prolog lacks it."
            )
        if predicate not in self._names:
            keep = predicate.owner is self.database or not self.database.defines(key)
            self._names[predicate] = self._new_name(key, "my_", keep)
            self._found.append(predicate)
            if not predicate.owner and library_database().defines(key):
                self._predicate(key, library_database())
        return predicate

    def _new_name(self, key: Indicator, prefix: str, keep: bool = False) -> str:
        """A free name for a predicate. With `keep`, that is its own if possible."""
        name, arity = key
        renamed = (prefix + name.lstrip("$") + "_" * n for n in count())
        while not keep or (name, arity) in self._taken or _RESERVED.fullmatch(f"{name}/{arity}"):
            name = next(renamed)
            keep = not self.database.defines((name, arity))
        self._taken.add((name, arity))
        return name

    def _clauses(self, predicate: Predicate) -> Iterator[tuple[Term, dict[Var, str]]]:
        """Each clause, with those of its variables' names that are portable."""
        owner, key = predicate
        if self.program and predicate == (self.database, self._key):
            yield from ((clause, {}) for clause in self.program.clauses)
        elif owner:
            for clause in owner.procedure(key).clauses():
                origin = clause.origin
                names = origin.variable_names if isinstance(origin, Sentence) else {}
                yield clause.term, portable_names(names)

    def background_lines(self) -> Iterator[str]:
        """The predicates that were found, other than the learned one."""
        for predicate in self._found[bool(self.program) :]:
            owner, key = predicate
            name = self._names[predicate]
            declared = show(struct("/", name, key[1]), style=PORTABLE)
            clauses = list(self._clauses(predicate))
            yield ""
            if not owner:
                yield self.text(self._column_clause(name, key))
                continue
            if owner.is_tabled(key):
                self._needs["tabling"] = None
                yield f":- table({declared})."
            if not clauses or key in self._dynamic:
                yield f":- dynamic({declared})."
            for clause, names in clauses:
                yield self.text(self.clause(predicate, clause), names)
        if self._uses_arithmetic:
            yield ARITHMETIC.rstrip()
        if self._uses_days:
            yield DAYS.rstrip()

    def _column_clause(self, name: str, key: Indicator) -> Term:
        """A column may be called `last`: that predicate still works on lists."""
        instance, value = Var(), Var()
        goal = struct("value", instance, key[0], value)
        if on_lists := self._names.get(Predicate(library_database(), key)):
            has_shape = struct("functor", instance, self.schema.name, self.schema.arity)
            is_instance = join(",", [struct("nonvar", instance), has_shape])
            goal = struct(";", struct("->", is_instance, goal), struct(on_lists, instance, value))
        return make_clause(struct(name, instance, value), [goal])

    def renaming_lines(self) -> Iterator[str]:
        """Say what the learned predicate and the user's own are called, where that is new."""
        if self.entry != self._key[0]:
            new = describe((self.entry, self._key[1]))
            notify(f"ask for {new} in this export, as Prolog needs the name {describe(self._key)}.")
        users = [p for p in self._found[bool(self.program) :] if p.owner is self.database]
        for key, name in [(self._key, self.entry), *((p.key, self._names[p]) for p in users)]:
            if name != key[0]:
                yield f"% {describe(key)} is {describe((name, key[1]))} here, as its name is taken."

    def text(self, clause: Term, names: dict[Var, str] | None = None) -> str:
        self.check([clause])
        return clause_text(clause, names, PORTABLE)

    def check(self, terms: Iterable[Term]) -> None:
        """Note what in these terms GNU Prolog cannot read."""
        for part in (part for term in terms for part in subterms(term)):
            if key := indicator(part):
                self._atoms.add(key[0])
                if key[1] > _GNU_MAX_ARITY:
                    self._needs[f"terms of over {_GNU_MAX_ARITY} arguments"] = None
                if "\0" in key[0]:
                    self._needs["the null character in atoms"] = None
            elif type(part) is String:
                self._needs["strings"] = None
            elif type(part) is int and part not in _GNU_INTEGERS:
                self._needs["integers of any size"] = None

    def needs(self, length: int) -> Iterator[str]:
        """What GNU Prolog lacks for the export, which has this many characters."""
        if self.program and self.program.tabled:
            self._needs["tabling"] = None
        yield from self._needs
        if len(self._atoms) > _GNU_FREE_ATOMS or length > _GNU_SAFE_LENGTH:
            yield "room for a large program (for GNU Prolog, raise GLOBALSZ and MAX_ATOM)"


def _compound(name: str, args: Sequence[Term]) -> Term:
    return struct(name, *args) if args else name


def portable_names(names: Mapping[Var, str]) -> dict[Var, str]:
    """SWI-Prolog warns of `_Name` if it occurs twice, and GNU Prolog reads only ASCII names."""
    return {v: name for v, name in names.items() if name.isascii() and not name.startswith("_")}


def _is_unportable(expression: Term) -> bool:
    functions = (part for part in subterms(expression) if type(part) is Struct)
    return any(_UNPORTABLE_FUNCTION.fullmatch(f"{f.name}/{len(f.args)}") for f in functions)
