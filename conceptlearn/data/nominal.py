"""Cells as the values of a nominal attribute."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from decimal import Decimal

import numpy as np

from conceptlearn.data.cells import Distinct
from conceptlearn.data.schema import MISSING, Attribute, Kind, tidy_number
from conceptlearn.data.table import Array, code_type
from conceptlearn.data.words import PLAIN_NUMBER, is_word, spelling_key, tidy_text
from conceptlearn.errors import listing, notify
from conceptlearn.logic.printing import plain_text
from conceptlearn.logic.terms import String, Struct, Term, is_number

_INITIALS = ({"y", "n"}, {"t", "f"})


def cell_term(cell: object, missing: Collection[str] = ()) -> Term:
    """One cell as a term. Text stays text here."""
    term: Term
    if isinstance(cell, np.generic):
        cell = cell.item()
    if isinstance(cell, str):
        term = tidy_text(cell) or MISSING
    elif isinstance(cell, bool):
        term = "true" if cell else "false"
    elif isinstance(cell, int | Struct | String):
        term = cell
    elif isinstance(cell, float | Decimal):
        term = MISSING if math.isnan(cell) else tidy_number(float(cell))
        term = str(term) if term in (math.inf, -math.inf) else term
    elif isinstance(cell, date):
        term = str(cell).removesuffix(" 00:00:00")
    else:
        term = MISSING if cell is None or type(cell).__name__ == "NAType" else tidy_text(str(cell))
    return MISSING if missing and plain_text(term) in missing else term


def nominal_column(
    name: str, cells: Distinct, missing: Collection[str], from_file: bool
) -> tuple[Attribute, Array]:
    """Find a column's values, and code it."""
    terms = [cell_term(cell, missing) for cell in cells.values]
    terms = _as_numbers(terms) or _merge_spellings(name, terms, cells.codes)
    originals = dict(zip(reversed(terms), reversed(cells.values), strict=True))
    values = tuple(term for term in dict.fromkeys(terms) if term != MISSING)
    attribute = Attribute(
        name,
        Kind.ORDERED if cells.ordered else Kind.NOMINAL,
        values,
        open=not cells.ordered,
        originals=() if from_file else tuple(originals[value] for value in values),
    )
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
    numbers = {term: cell_term(spelling_key(plain_text(term))) for term in known}
    fractions = [number for number in numbers.values() if type(number) is not int]
    if len(set(fractions)) < len(fractions) or not all(map(is_number, fractions)):
        return None
    return [numbers.get(term, MISSING) for term in terms]


def _merge_spellings(name: str, terms: list[Term], codes: Array) -> list[Term]:
    """Write the spellings of one word as the commonest of them."""
    texts = [plain_text(term) for term in terms]
    groups: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for text in texts:
        groups[text.casefold()][text] = 0
    varied = {folded: group for folded, group in groups.items() if len(group) > 1}
    if any(map(_case_has_meaning, (text for group in varied.values() for text in group))):
        varied = {}
    elif groups.keys() - {MISSING} not in _INITIALS:
        varied = {folded: group for folded, group in varied.items() if is_word(folded)}
    if not varied:
        return list(texts)
    for text, uses in zip(texts, np.bincount(codes, minlength=len(texts) + 1)[1:], strict=True):
        groups[text.casefold()][text] += uses
    chosen = {folded: max(group, key=group.__getitem__) for folded, group in varied.items()}
    merges = (f"{'/'.join(varied[folded])} as {text}" for folded, text in chosen.items())
    notify(
        f"in column '{name}', spellings that differ in case are one value: {listing(merges, 4)}."
    )
    return [chosen.get(text.casefold(), text) for text in texts]


def _case_has_meaning(text: str) -> bool:
    """Whether a spelling has capitals inside, as `AaBb` has, where nobody would vary them."""
    words = "".join(char if char.isalpha() else " " for char in text).split()
    irregular = not all(word.islower() or word.isupper() or word.istitle() for word in words)
    return irregular and len(set(text.casefold())) <= len(text) / 2
