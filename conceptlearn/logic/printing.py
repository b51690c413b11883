"""Terms as text that reads back as the same term."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from unicodedata import is_normalized

from conceptlearn.errors import ResourceError
from conceptlearn.logic.operators import ARGUMENT_PRIORITY, STANDARD, TERM_PRIORITY, Operators
from conceptlearn.logic.terms import (
    CONS,
    NIL,
    String,
    Struct,
    Term,
    Var,
    deref,
    is_number,
    is_struct,
    split_list,
    subterms,
)

MAX_PRINTED_PARTS = 5_000_000
SYMBOLS = frozenset("#$&*+-./:<=>?@^~\\")
_WORD = re.compile(r"[^\W\d_]\w*")
_NOT_PLAIN = re.compile(r"[^ A-Za-z0-9.+-]")
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t"}
_UNSPACED = frozenset(["/", "^", ":", "-"])
_NOT_ISO_OPERATORS = frozenset(["xor", "=@=", "\\=@=", "dynamic", "discontiguous", "table"])
# What SWI-Prolog or GNU Prolog may take for an operator, besides ours.
_FOREIGN_OPERATOR = re.compile(
    r"[-#$&*+./:<=>?@^~\\|]+|as|divmod|(thread_)?initialization|meta_predicate|module_transparent"
    r"|multifile|public|rdiv|thread_local|tnot|volatile"
)

# Finished text, or a term with the highest priority that it may have without brackets.
type _Piece = str | tuple[Term, int]


@dataclass(frozen=True)
class Style:
    quoted: bool = True
    spaced: bool = True
    # For other Prologs. Text beyond ASCII is quoted but not escaped, as GNU Prolog reads bytes.
    portable: bool = False
    operators: Operators = STANDARD


READABLE = Style()


def show(
    term: Term,
    names: Mapping[Var, str] | None = None,
    style: Style = READABLE,
    priority: int = TERM_PRIORITY,
) -> str:
    """Print a term. Without `names`, a variable that occurs once is `_`."""
    if type(term) is not Struct and type(term) is not Var:
        return _simple(term, {}, style)
    names = name_variables(term) if names is None else names
    printed: list[str] = []
    pending: list[_Piece] = [(term, priority)]
    while pending:
        if isinstance(piece := pending.pop(), str):
            text = piece
        elif type(part := deref(piece[0])) is Struct:
            pieces, own = _compound(part, style)
            pending += reversed(["(", *pieces, ")"] if own > piece[1] else pieces)
            continue
        else:
            text = _simple(part, names, style)
        if text:
            would_fuse = text[0] in SYMBOLS and printed and printed[-1][-1] in SYMBOLS
            printed.append(" " + text if would_fuse else text)
    return "".join(printed)


def name_variables(
    term: Term, given: Mapping[Var, str] | None = None, taken: Iterable[str] = ()
) -> dict[Var, str]:
    """Name each variable: `_` if it occurs once, else its given name or a free letter."""
    uses: dict[Var, int] = {}
    for size, part in enumerate(subterms(term)):
        if type(part) is Var:
            uses[part] = uses.get(part, 0) + 1
        if size == MAX_PRINTED_PARTS:
            raise ResourceError(f"a term of over {size:,} parts is too large to print.")
    given = given or {}
    used = {*taken, *given.values()}
    letters = (chr(ord("A") + n % 26) + str(n // 26 or "") for n in count())
    free = (letter for letter in letters if letter not in used)
    return {v: "_" if times == 1 else given.get(v) or next(free) for v, times in uses.items()}


def plain_text(term: Term) -> str:
    """A term as `write/1` prints it, and as it stands in a cell of a table."""
    return term if type(term) is str else show(term, style=Style(quoted=False, spaced=False))


def _simple(term: Term, names: Mapping[Var, str], style: Style) -> str:
    if type(term) is str:
        return _atom(term, style)
    if type(term) is Var:
        return names.get(term) or f"_G{term.age}"
    if type(term) is String:
        return _quote(term.text, '"', style) if style.quoted else term.text
    digits, _, exponent = repr(term).partition("e")
    return f"{digits}{'' if '.' in digits else '.0'}e{exponent}" if exponent else digits


def _compound(term: Struct, style: Style) -> tuple[list[_Piece], int]:
    name, args = term.name, term.args
    comma = ", " if style.spaced else ","
    if is_struct(term, CONS, 2):
        items, tail = split_list(term)
        rest: list[_Piece] = [] if tail == NIL else ["|", (tail, ARGUMENT_PRIORITY)]
        return ["[", *_separated(items, comma), *rest, "]"], 0
    if is_struct(term, "{}", 1):
        return ["{", (args[0], TERM_PRIORITY), "}"], 0
    if name in style.operators and (written := _operation(term, style)):
        return written
    functor = _quote(name, "'", style) if name in (NIL, "{}") else _atom(name, style)
    return [functor + "(", *_separated(list(args), comma), ")"], 0


def _operation(term: Struct, style: Style) -> tuple[list[_Piece], int] | None:
    """A compound in its operator's notation, if that would read back."""
    name, args, operators = term.name, term.args, style.operators
    # In ISO's syntax even `- 1` is a number.
    is_sign = name in ("-", "+") and len(args) == 1
    if style.portable and (is_sign or name in _NOT_ISO_OPERATORS):
        return None
    if name != "," and not _reads_bare(name):
        return None
    is_word = name[0].isalpha()
    if len(args) == 2 and (infix := operators.infix.get(name)):
        spaced = is_word or (style.spaced and name not in _UNSPACED)
        comma = ", " if style.spaced else ","
        sign = comma if name == "," else f" {name} " if spaced else name
        left, right = _operand(args[0], infix.left, style), _operand(args[1], infix.right, style)
        return [*left, sign, *right], infix.priority
    if len(args) == 1 and (prefix := operators.prefix.get(name)):
        operand = deref(args[0])
        # Without a space, `-(a, b)` and `-1` would read as other terms.
        tight = name in ("+", "-", "\\") or not (style.spaced or is_word)
        gap = "" if tight and _starts_with_name(operand, operators) else " "
        return [name + gap, *_operand(operand, prefix.right, style)], prefix.priority
    if len(args) == 1 and (postfix := operators.postfix.get(name)):
        return [*_operand(args[0], postfix.left, style), " " * is_word + name], postfix.priority
    return None


def _starts_with_name(term: Term, operators: Operators) -> bool:
    if type(term) is Struct:
        return not (term.name in operators or term.name == "{}")
    return not (is_number(term) or term in operators)


def _operand(term: Term, priority: int, style: Style) -> list[_Piece]:
    term = deref(term)
    if type(term) is not str:
        return [(term, priority)]
    is_foreign = style.portable and _FOREIGN_OPERATOR.fullmatch(term)
    return ["(", (term, 0), ")"] if is_foreign or term in style.operators else [(term, priority)]


def _separated(items: list[Term], comma: str) -> list[_Piece]:
    pieces: list[_Piece] = []
    for item in items:
        pieces += [(item, ARGUMENT_PRIORITY), comma]
    return pieces[:-1]


def _atom(name: str, style: Style) -> str:
    bare = _reads_bare(name) and (name.isascii() or not style.portable)
    return name if bare or not style.quoted else _quote(name, "'", style)


@lru_cache(maxsize=4096)
def _reads_bare(name: str) -> bool:
    if _WORD.fullmatch(name):
        return not name[0].isupper() and is_normalized("NFC", name)
    if name and SYMBOLS.issuperset(name):
        return name != "." and not name.startswith("/*")
    return name in (NIL, "{}", "!", ";")


def _quote(text: str, mark: str, style: Style) -> str:
    # The reader composes accents, so text that is not composed must hide from it.
    only_ascii = not is_normalized("NFC", text)

    def escape(char: str) -> str:
        if char == mark or char in _ESCAPES:
            return _ESCAPES.get(char, "\\" + mark)
        if style.portable and not char.isascii():
            return char
        plain = char.isprintable() and (char.isascii() or not only_ascii)
        return char if plain else f"\\x{ord(char):X}\\"

    return mark + _NOT_PLAIN.sub(lambda found: escape(found[0]), text) + mark


def brief(term: Term, width: int = 60, style: Style = READABLE) -> str:
    text = show(term, style=style)
    return text if len(text) <= width else text[: width - 3] + "..."
