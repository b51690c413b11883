"""Labelled bars, such as the points of a scorecard."""

import textwrap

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
    return Picture(figure, "scorecard")
