"""The table behind a sample: all its rows, to be gone through again."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from conceptlearn.data.cells import Sheet
from conceptlearn.data.coding import Loaded, code_sheet
from conceptlearn.data.findings import Findings
from conceptlearn.data.new_rows import conform_sheet, read_labels
from conceptlearn.data.options import TableOptions
from conceptlearn.data.partitioned.partitions import Partitions, Rows
from conceptlearn.data.reading import Reading
from conceptlearn.data.schema import Attribute, Schema
from conceptlearn.data.table import Table
from conceptlearn.errors import notify


@dataclass(frozen=True)
class Population:
    """`rare` has more rows of the rare classes than the uniform sample does."""

    partitions: Partitions
    options: TableOptions
    rows: int
    rare: Sheet

    def with_rare_classes(self, table: Table) -> Table:
        every = range(len(table.columns))
        return table.followed_by(_examples(self.rare, table.schema, every, self.options)[0])

    def map[T](
        self, function: Callable[[Table], T], schema: Schema, needed: Collection[int]
    ) -> Iterator[T]:
        """The result for each partition's examples, of which the `needed` attributes are read."""
        findings = Findings(self.partitions.name)
        job = partial(_on_partition, function, schema, needed, self.options)
        for result, found in self.partitions.map(job):
            findings.merge(found)
            yield result


def code_rows(
    rows: Rows, options: TableOptions, declared: Mapping[str, Attribute], reading: Reading
) -> Loaded:
    """Like `code_sheet`. Of a large table, the examples are a uniform sample."""
    if isinstance(rows, Sheet):
        if rows.rows <= (options.sample or rows.rows):
            return code_sheet(rows, options, declared, reading)
        rows = Partitions(rows.name, partial(iter, [rows]))
    from conceptlearn.data.partitioned.sampling import draw_sample
    from conceptlearn.data.partitioned.stacking import taken

    sheet, is_uniform, size = draw_sample(rows, options)
    if is_uniform.all() and size == sheet.rows:
        return code_sheet(sheet, options, declared, reading)
    notify(
        f"{rows.name} has {size:,} rows, so the examples are a sample of {is_uniform.sum():,}."
        " Notes on its cells are about the sample. --sample sets its size."
    )
    loaded = code_sheet(sheet, options, declared, reading)
    kept = np.flatnonzero(is_uniform if loaded.rows is None else is_uniform[loaded.rows])
    are_classes = loaded.table.schema.target.is_coded
    rare = taken(sheet, np.flatnonzero(~is_uniform & are_classes))
    # The sample was read as these options say. From here on, its schema does.
    population = Population(rows, replace(options, target=None), size, rare)
    locate = loaded.locate
    return Loaded(loaded.table.take(kept), lambda n: locate(int(kept[n])), population=population)


def _on_partition[T](
    function: Callable[[Table], T],
    schema: Schema,
    needed: Collection[int],
    options: TableOptions,
    _: int,
    sheet: Sheet,
) -> tuple[T, Findings]:
    table, findings = _examples(sheet, schema, needed, options)
    return function(table), findings


def _examples(
    sheet: Sheet, schema: Schema, needed: Collection[int], options: TableOptions
) -> tuple[Table, Findings]:
    findings = Findings(sheet.name)
    table = read_labels(sheet, conform_sheet(sheet, schema, needed, options, findings), options)
    return findings.labelled(table), findings
