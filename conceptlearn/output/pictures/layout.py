"""Graph layout: the row and the horizontal position of each box."""

from graphlib import TopologicalSorter
from statistics import fmean

from conceptlearn.model.shapes import Graph

GAP = 14  # In points, between boxes and around them all.

# The left and right edge of each row of a subtree, measured from the middle of its root.
Contour = list[tuple[float, float]]


class GraphLayout:
    """Each box's row and horizontal centre. A box lies below all that point to it."""

    def __init__(self, graph: Graph, widths: list[float]) -> None:
        self._spaced_widths = [width + GAP for width in widths]
        self._parents: dict[int, list[int]] = {box: [] for box in range(len(widths))}
        self._children: dict[int, list[int]] = {box: [] for box in range(len(widths))}
        for source, target, _ in graph.arrows:
            self._parents[target].append(source)
            self._children[source].append(target)
        self._order = list(TopologicalSorter(self._parents).static_order())
        self.rows = [0] * len(widths)
        for box in self._order:
            self.rows[box] = max((self.rows[above] + 1 for above in self._parents[box]), default=0)
        self.centres = [0.0] * len(widths)
        if all(len(parents) <= 1 for parents in self._parents.values()):
            self._place_as_trees()
        else:
            self._place_in_layers()

    def _place_in_layers(self) -> None:
        """Layered layout: centre each row, and order its boxes by their parents' barycentres."""
        layers: list[list[int]] = [[] for _ in range(max(self.rows) + 1)]
        for box in self._order:
            layers[self.rows[box]].append(box)
        widths = [sum(self._spaced_widths[box] for box in layer) for layer in layers]
        for layer, width in zip(layers, widths, strict=True):
            left = (GAP + max(widths) - width) / 2
            for box in sorted(layer, key=lambda box: (self._barycentre(box), box)):
                self.centres[box] = left + self._spaced_widths[box] / 2
                left += self._spaced_widths[box]

    def _barycentre(self, box: int) -> float:
        return fmean([self.centres[parent] for parent in self._parents[box]] or [0])

    def _place_as_trees(self) -> None:
        """Tidy tree layout, in the manner of Reingold and Tilford.

        Siblings are packed from the leaves up. Their offsets are then summed from the roots down.
        """
        contours: dict[int, Contour] = {}
        for box in reversed(self._order):
            half = self._spaced_widths[box] / 2
            contours[box] = [(-half, half), *self._pack_subtrees(self._children[box], contours)]
        roots = [box for box in self._order if not self._parents[box]]
        margin = GAP / 2 - min(left for left, _ in self._pack_subtrees(roots, contours))
        for box in self._order:
            parents = self._parents[box]
            self.centres[box] += self.centres[parents[0]] if parents else margin

    def _pack_subtrees(self, boxes: list[int], contours: dict[int, Contour]) -> Contour:
        """Push subtrees together until their contours touch, and centre them on 0."""
        whole: Contour = []
        shift = 0.0
        for box in boxes:
            facing = zip(whole, contours[box], strict=False)
            shift = max((right - left for (_, right), (left, _) in facing), default=0)
            self.centres[box] = shift
            whole = _merge_contours(whole, _shift_contour(contours[box], shift))
        for box in boxes:
            self.centres[box] -= shift / 2
        return _shift_contour(whole, -shift / 2)


def _shift_contour(outline: Contour, shift: float) -> Contour:
    return [(left + shift, right + shift) for left, right in outline]


def _merge_contours(first: Contour, second: Contour) -> Contour:
    shared = [(left, right) for (left, _), (_, right) in zip(first, second, strict=False)]
    return shared + first[len(shared) :] + second[len(shared) :]
