"""Where the boxes of a graph go: in which row, and how far across."""

from graphlib import TopologicalSorter
from statistics import fmean

from conceptlearn.model.shapes import Graph

GAP = 14  # In points, between boxes and around them all.

# The left and right edge of each row of a subtree, measured from the middle of its root.
Outline = list[tuple[float, float]]


class Layout:
    """Each box's row, and its middle. A box lies below all that point to it."""

    def __init__(self, graph: Graph, widths: list[float]) -> None:
        self._rooms = [width + GAP for width in widths]
        self._parents: dict[int, list[int]] = {box: [] for box in range(len(widths))}
        self._children: dict[int, list[int]] = {box: [] for box in range(len(widths))}
        for source, target, _ in graph.arrows:
            self._parents[target].append(source)
            self._children[source].append(target)
        self._order = list(TopologicalSorter(self._parents).static_order())
        self.rows = [0] * len(widths)
        for box in self._order:
            self.rows[box] = max((self.rows[above] + 1 for above in self._parents[box]), default=0)
        self.middles = [0.0] * len(widths)
        if all(len(parents) <= 1 for parents in self._parents.values()):
            self._place_as_trees()
        else:
            self._place_in_layers()

    def _place_in_layers(self) -> None:
        """Each row is centred, with its boxes in the order of their parents."""
        layers: list[list[int]] = [[] for _ in range(max(self.rows) + 1)]
        for box in self._order:
            layers[self.rows[box]].append(box)
        widths = [sum(self._rooms[box] for box in layer) for layer in layers]
        for layer, width in zip(layers, widths, strict=True):
            left = (GAP + max(widths) - width) / 2
            for box in sorted(layer, key=lambda box: (self._middle_of_parents(box), box)):
                self.middles[box] = left + self._rooms[box] / 2
                left += self._rooms[box]

    def _middle_of_parents(self, box: int) -> float:
        return fmean([self.middles[parent] for parent in self._parents[box]] or [0])

    def _place_as_trees(self) -> None:
        """Boxes are placed beside their siblings from the leaves up, then moved with a parent."""
        outlines: dict[int, Outline] = {}
        for box in reversed(self._order):
            half = self._rooms[box] / 2
            outlines[box] = [(-half, half), *self._side_by_side(self._children[box], outlines)]
        roots = [box for box in self._order if not self._parents[box]]
        margin = GAP / 2 - min(left for left, _ in self._side_by_side(roots, outlines))
        for box in self._order:
            parents = self._parents[box]
            self.middles[box] += self.middles[parents[0]] if parents else margin

    def _side_by_side(self, boxes: list[int], outlines: dict[int, Outline]) -> Outline:
        """Push subtrees together until their outlines touch, and centre them on 0."""
        whole: Outline = []
        shift = 0.0
        for box in boxes:
            facing = zip(whole, outlines[box], strict=False)
            shift = max((right - left for (_, right), (left, _) in facing), default=0)
            self.middles[box] = shift
            whole = _joined(whole, _moved(outlines[box], shift))
        for box in boxes:
            self.middles[box] -= shift / 2
        return _moved(whole, -shift / 2)


def _moved(outline: Outline, shift: float) -> Outline:
    return [(left + shift, right + shift) for left, right in outline]


def _joined(first: Outline, second: Outline) -> Outline:
    shared = [(left, right) for (left, _), (_, right) in zip(first, second, strict=False)]
    return shared + first[len(shared) :] + second[len(shared) :]
