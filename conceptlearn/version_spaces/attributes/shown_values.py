"""The space in which an exercise is worked: its attributes have the values that the table shows."""

from dataclasses import replace

from conceptlearn.data.table import Table
from conceptlearn.version_spaces.attributes.space import AttributeSpace, Conjunction, Point
from conceptlearn.version_spaces.attributes.value_sets import ValueSets


class ShownValuesSpace(AttributeSpace):
    """It never specializes to "any other value", which the first positive would remove again.

    Closing the domains instead would turn a column's only value, or a node above all, into `_`.
    """

    def specializations(self, hypothesis: Conjunction, instance: Point) -> list[Conjunction]:
        every = super().specializations(hypothesis, instance)
        return [h for h in every if not self.needs_other_value(h)] or [self.bottom]

    def needs_other_value(self, hypothesis: Conjunction) -> bool:
        return any(
            isinstance(order, ValueSets) and element == {order.attribute.other_code}
            for order, element in zip(self.orders, hypothesis, strict=True)
        )


def with_closed_domains(table: Table) -> Table:
    attributes = (replace(a, open=False) if a.values else a for a in table.schema.attributes)
    return table.with_schema(attributes=tuple(attributes))
