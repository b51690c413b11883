"""Models that say whether an instance belongs to one concept."""

from functools import cached_property

from conceptlearn.data.schema import Attribute
from conceptlearn.data.table import positive_class
from conceptlearn.data.words import unlike
from conceptlearn.model.model import Model

POSITIVE, NEGATIVE, UNKNOWN = 1, 2, 3
VERDICTS = ("positive", "negative", "unknown")


class VerdictModel(Model):
    """`predict` answers with the codes POSITIVE, NEGATIVE and UNKNOWN."""

    gives_verdicts = True

    @cached_property
    def outcomes(self) -> Attribute:
        """The examples' own labels, where they have one for the verdict."""
        target, positive = self.schema.target, positive_class(self.schema)
        others = [value for value in target.values if value != positive]
        negative = others[0] if len(others) == 1 else unlike("negative", [positive])
        values = (positive, negative, unlike("unknown", [positive, negative]))
        originals = dict(zip(target.values, target.originals, strict=False))
        as_given = tuple(originals.get(value, value) for value in values)
        return Attribute(target.name, values=values, originals=as_given)
