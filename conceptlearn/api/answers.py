"""A model's answers for the rows of a table: as an array, or where a Dask frame is."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from conceptlearn.api.rows import Options, Portable, map_rows, on_partition
from conceptlearn.data.cells import Sheet
from conceptlearn.data.frames import frame_sheet
from conceptlearn.data.labels import labels
from conceptlearn.data.partitioned.sources import is_dask_frame
from conceptlearn.data.table import Array, Table
from conceptlearn.model.model import Model

type Answer = Callable[[Model, Table], Array]


def predicted_labels(model: Model, table: Table) -> Array:
    return labels(model.outcomes, model.predict(table))


def class_probabilities(model: Model, table: Table) -> Array:
    return model.probabilities(table)


def answers(answer: Answer, model: Portable, source: Any, options: Options, name: str) -> Any:
    """For a Dask frame, they are a lazy Series with this name, or a frame with the classes."""
    if is_dask_frame(source):
        in_pandas = partial(_in_pandas, answer, model, options, name)
        empty = import_module("dask.dataframe.utils").make_meta(source)
        return source.map_partitions(in_pandas, meta=in_pandas(empty))
    parts = list(map_rows(partial(_answered, answer), model, source, options))
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _answered(answer: Answer, model: Model, table: Table, _: Sheet) -> Array:
    return answer(model, table)


def _in_pandas(answer: Answer, model: Portable, options: Options, name: str, part: Any) -> Any:
    job, pandas = partial(_answered, answer), import_module("pandas")
    (values,), findings = on_partition(job, model, options, False, 0, frame_sheet(part))
    findings.tell(is_whole_table=False)
    if values.ndim == 1:
        return pandas.Series(values, part.index, values.dtype, name)
    outcomes = model.learned.model.outcomes
    return pandas.DataFrame(values, part.index, labels(outcomes, np.array(outcomes.codes)))
