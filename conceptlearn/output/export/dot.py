"""A model as a graph in Graphviz's DOT."""

from collections.abc import Iterator

from conceptlearn.errors import harmless
from conceptlearn.knowledge.learned import Learned
from conceptlearn.output.colors import COLORS

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"})
_FILL_ALPHA = "55"  # hexadecimal: one third opaque


def lines(learned: Learned, _: None) -> Iterator[str]:
    graph = learned.model.graph()
    yield "digraph model {"
    yield '  node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica];'
    yield "  edge [fontname=Helvetica];"
    for number, (texts, color) in enumerate(graph.boxes):
        fill = "" if color is None else f', fillcolor="{COLORS[color % len(COLORS)]}{_FILL_ALPHA}"'
        yield f"  n{number} [label={_quote(*texts)}{fill}];"
    for source, target, label in graph.arrows:
        yield f"  n{source} -> n{target} [label={_quote(label)}];"
    yield "}"


def _quote(*texts: str) -> str:
    return '"' + harmless("\n".join(texts)).translate(_ESCAPES) + '"'
