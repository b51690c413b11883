"""Cells as the values of a nominal attribute."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from shlex import quote

import numpy as np

from conceptlearn.data.cells import Distinct, written
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import MISSING, Attribute, Kind, tidy_number
from conceptlearn.data.table import Array, code_type
from conceptlearn.data.words import (
    NOT_A_NUMBER,
    PLAIN_NUMBER,
    are_initials,
    is_word,
    number_in,
    spellings,
    tidy_text,
    truth_of,
)
from conceptlearn.errors import listing, notify
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import String, Struct, Term, is_number


def cell_term(cell: object, reading: Reading | None = None) -> Term:
    """One cell as a term. Text stays text here."""
    cell = written(cell) if isinstance(cell, bytes) else cell
    term = (tidy_text(cell) or MISSING) if isinstance(cell, str) else _typed_term(cell)
    return MISSING if reading and reading.is_missing(term) else term


def _typed_term(cell: object) -> Term:
    if isinstance(cell, np.datetime64 | np.timedelta64):
        cell = cell.astype(f"{cell.dtype.kind}8[us]")  # Finer ones would become integers.
    match cell := cell.item() if isinstance(cell, np.generic) else cell:
        case bool():
            return "true" if cell else "false"
        case int() | Struct() | String():
            return cell
        case float() | Decimal() if math.isnan(cell):
            return MISSING
        case float() | Decimal():
            return str(float(cell)) if math.isinf(cell) else tidy_number(float(cell))
        case timedelta():
            return tidy_number(cell.total_seconds())
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return MISSING
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, date) else tidy_text(str(cell))


def cell_text(cell: object, reading: Reading | None = None) -> str:
    return plain_text(cell_term(cell, reading))


def nominal_column(
    name: str, cells: Distinct, reading: Reading, from_file: bool
) -> tuple[Attribute, Array]:
    """Find a column's values, and code it. Categories that a source declares stay as they are."""
    terms = [cell_term(cell, reading) for cell in cells.values]
    if not cells.categorical:
        terms = _without_na(terms)
    # In a file, digits are numbers. In a frame, text that the user kept as text stays so.
    is_text = not from_file and any(type(term) is str and term != MISSING for term in terms)
    if numbers := None if is_text else _as_numbers(terms):
        terms = numbers
    else:
        texts = list(map(plain_text, terms))
        terms = list(texts if cells.categorical else _merge_spellings(name, texts, cells.codes))
    originals = dict(zip(reversed(terms), reversed(cells.values), strict=True))
    values = tuple(term for term in dict.fromkeys(terms) if term != MISSING)
    kind = Kind.ORDERED if cells.ordered else Kind.NOMINAL
    as_given = () if from_file else tuple(originals[value] for value in values)
    attribute = Attribute(name, kind, values, open=not cells.ordered, originals=as_given)
    return attribute, recoded(attribute, [attribute.code_of(term) for term in terms], cells.codes)


def recoded(attribute: Attribute, new_codes: Sequence[int], codes: Array) -> Array:
    table = np.array([0, *new_codes], code_type(attribute))
    if np.array_equal(table, np.arange(len(table))):
        return codes.astype(table.dtype, copy=False)
    return table.take(codes)


def _as_numbers(terms: list[Term]) -> list[Term] | None:
    """Values that are all numbers are numbers, unless that would make two of them one."""
    known = {term for term in terms if term != MISSING}
    if not all(is_number(term) or PLAIN_NUMBER.fullmatch(plain_text(term)) for term in known):
        return None
    numbers = {term: cell_term(number_in(plain_text(term))) for term in known}
    fractions = [number for number in numbers.values() if type(number) is not int]
    if len(set(fractions)) < len(fractions) or not all(map(is_number, fractions)):
        return None
    return [numbers.get(term, MISSING) for term in terms]


def _without_na(terms: list[Term]) -> list[Term]:
    """Among numbers or Booleans, `NA` is a missing value. Among words it is a word."""
    is_na = [type(term) is str and term.lower() in NOT_A_NUMBER for term in terms]
    if not any(is_na):
        return terms
    others = [plain_text(t) for t, na in zip(terms, is_na, strict=True) if not na and t != MISSING]
    if others and all(PLAIN_NUMBER.fullmatch(t) or truth_of(t) is not None for t in others):
        return [MISSING if na else term for term, na in zip(terms, is_na, strict=True)]
    return terms


def _merge_spellings(name: str, texts: list[str], codes: Array) -> list[str]:
    """Write the spellings of one word, or of one Boolean, as the commonest of them."""
    known = set(texts) - {MISSING}
    are_truths = all(truth_of(text) is not None for text in known)
    meaning = truth_of if are_truths else str.lower
    if len(set(map(meaning, known))) == len(known):
        return texts
    groups: defaultdict[object, Counter[str]] = defaultdict(Counter)
    for text, uses in zip(texts, np.bincount(codes, minlength=len(texts) + 1)[1:], strict=True):
        groups[meaning(text)][text] += uses
    initials, chosen = are_initials(texts), dict[str, str]()
    for group in (group for group in groups.values() if len(group) > 1):
        by_use = [text for text, _ in group.most_common()]
        covering = [t for t in by_use if are_truths or group.keys() <= {*spellings(t, initials)}]
        if covering and (are_truths or initials or all(map(is_word, group))):
            chosen |= {text: covering[0] for text in group if text != covering[0]}
        elif any(map(is_word, group)):
            notify(
                f"in column '{name}', letter case is taken to matter, as in {listing(by_use, 4)}."
                f" If it does not, spell them alike. If it does, say --nominal {quote(name)}."
            )
            return texts
    if chosen:
        merges = listing((f"{variant} as {text}" for variant, text in chosen.items()), 4)
        how = "of true and false" if are_truths else "that differ in case"
        notify(
            f"in column '{name}', spellings {how} are one value: {merges}."
            f" --nominal {quote(name)} keeps them apart."
        )
    return [chosen.get(text, text) for text in texts]
