"""Arithmetic on dates, which the solver has as atoms."""

import re
from contextlib import suppress
from datetime import datetime

from conceptlearn.data.schema import EPOCH, MISSING
from conceptlearn.knowledge.base import Knowledge
from conceptlearn.logic.exceptions import instantiation_error, iso_error
from conceptlearn.logic.natives import Natives, Rows
from conceptlearn.logic.printing import brief
from conceptlearn.logic.terms import Term, Var, struct

DAYS_BETWEEN = ("days_between", 3)
# No offset is taken, so that the first ten characters are the day in UTC, in every export too.
_IN_UTC = re.compile(r"\d{4}-\d\d-\d\d(?:[T ][\d:.]+(?:Z|\+00:00)?)?")
natives = Natives()


def day_number(date: object) -> int | None:
    """The days since 1970 began, or None for what is not an ISO date in UTC."""
    if isinstance(date, str) and _IN_UTC.fullmatch(date):
        with suppress(ValueError):
            return datetime.fromisoformat(date).toordinal() - EPOCH.toordinal()
    return None


def _need_day_number(date: Term) -> int:
    if type(date) is Var:
        raise instantiation_error()
    if (number := day_number(date)) is None:
        message = f"{brief(date)} is not a date in UTC. Write one in quotes, as '2024-01-15'."
        raise iso_error(struct("type_error", "date", date), message)
    return number


@natives("days_between")
def _days_between(_: Knowledge, earlier: Term, later: Term, days: Term) -> Rows:
    if MISSING in (earlier, later):
        return []
    return [(_need_day_number(later) - _need_day_number(earlier),)]
