"""Starting values that the user gives to a clustering, in the table's own units."""

from collections.abc import Sequence

import numpy as np

from conceptlearn.data.schema import Schema
from conceptlearn.data.table import Array
from conceptlearn.errors import ConceptLearnError, plural
from conceptlearn.statistical.encoder import Encoder

DEFAULT_CLUSTERS = 3


def cluster_count(k: int | None, start: Sequence[float] | None) -> int:
    if start is None:
        return k or DEFAULT_CLUSTERS
    if not len(start):
        raise ConceptLearnError("start is empty. Give a point for each cluster.")
    if k not in (None, len(start)):
        raise ConceptLearnError(
            f"k is {k}, but start has {plural(len(start), 'point')}. Leave k out, or write each"
            " point as a list, as in [[1, 2], [5, 6]]."
        )
    return len(start)


def starting_points(start: Sequence[float], encoder: Encoder, schema: Schema) -> Array:
    """A row for each cluster, with a number for each of the encoder's features."""
    points = np.asarray(start, float)
    if points.ndim == 1:
        points = points[:, None]
    if points.ndim != 2 or len(points.T) != len(encoder) or not np.isfinite(points).all():
        raise ConceptLearnError(
            f"start takes a list of {plural(len(encoder), 'number')} for each cluster, in this"
            f" order: {', '.join(encoder.names(schema))}."
        )
    return points
