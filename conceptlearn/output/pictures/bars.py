"""Labelled bars, such as the points of a scorecard."""

import textwrap

from conceptlearn.errors import plural
from conceptlearn.model.shapes import Bars
from conceptlearn.output.pictures.charts import new_axes
from conceptlearn.output.pictures.picture import GREY, Picture, color, truncate

BARS_DRAWN = 40


def draw_bars(bars: Bars) -> Picture:
    labels = [textwrap.fill(truncate(label, 110), 56) for label in bars.labels[:BARS_DRAWN]]
    figure, axes = new_axes(8, 1 + 0.38 * len(labels))
    places, colors = range(len(labels)), list(map(color, bars.colors[:BARS_DRAWN]))
    drawn = axes.barh(places, bars.lengths[:BARS_DRAWN], color=colors)
    axes.bar_label(drawn, fmt="%+d", padding=3)
    axes.set_yticks(places, labels, size=9)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.margins(x=0.12)
    axes.invert_yaxis()
    axes.set_xlabel(truncate(bars.title, 60))
    return Picture(figure, "scorecard", _bars_text(bars))


def _bars_text(bars: Bars) -> str:
    drawn = list(zip(bars.lengths, bars.labels, strict=True))[:BARS_DRAWN]
    text = f"A scorecard with {plural(len(drawn), 'bar')} of {truncate(bars.title, 60)}."
    if not drawn:
        return text
    for word, extreme, sign in ("gain", max, 1), ("loss", min, -1):
        length, label = extreme(drawn, key=lambda bar: bar[0])
        if length * sign > 0:
            text += f" The largest {word} is {length:+d}, for {truncate(label, 110)}."
    return text
