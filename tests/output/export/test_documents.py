"""DOT and LaTeX show hostile text as text."""

import re
from xml.etree import ElementTree

import polars as pl
import pygraphviz
import pytest

import conceptlearn as cl


def model_with(text, learner="id3"):
    frame = pl.DataFrame({text: [text, "plain"] * 10, "label": [text, "other"] * 10})
    return cl.load(frame).learn(learner)


@pytest.mark.parametrize("learner", ["id3", "rules"])
@pytest.mark.parametrize("text", ['"]; extra [label="', "<b>&amp;</b>", "a|{b}"])
def test_graphviz_draws_hostile_text_as_it_is(learner, text):
    graph, tame = (
        pygraphviz.AGraph(string=model_with(t, learner).export("dot")) for t in (text, "t")
    )
    assert (graph.nodes(), graph.edges()) == (tame.nodes(), tame.edges())
    assert text in "".join(ElementTree.fromstring(graph.draw(format="svg", prog="dot")).itertext())


@pytest.mark.parametrize("text", [r"\input{x}", "50% & $5 #1", "a_b^c~", "}{", r"\end{enumerate}"])
def test_latex_gets_no_commands_or_special_characters_from_the_data(text):
    def skeleton(source):
        source = re.sub(r"\\[#$%&_{}]|\\text(backslash|ascii\w+)\{\}", "", source)
        return re.findall(r"\\[a-z]+|[#$%&_{}^~]", source)

    assert skeleton(model_with(text).export("latex")) == skeleton(model_with("t").export("latex"))
