"""The LaTeX export and worked solutions compile with pdflatex and no package."""

import os
import re
import shutil
import subprocess
import sys
import warnings

import polars as pl
import pytest

import conceptlearn as cl
from conceptlearn.output.latex import escaped
from tests.support.command import EXAMPLES

SETTABLE = [
    "≤ 5 µm",
    "≥ 20 °C",
    "3 \N{MULTIPLICATION SIGN} 4 €",
    "Ελληνικά λέξη",
    "Größe",
    "naïve Dvořák, Łódź, Việt",
    "\"a\" 'b' “c” „d“ «e»",
    "CO₂ m² 10⁻⁶",
    r"50% & $5 #1 a_b^c~ \x{} <|>",
    "[x]",
]
UNSETTABLE = ["中", "文", "😀", "ж"]


def compile_page(folder, body):
    if not (pdflatex := shutil.which("pdflatex")):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("pdflatex is not installed (Debian: texlive-latex-base)")
    source = f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    (folder / "page.tex").write_text(source, encoding="utf-8")
    # A draft needs only the fonts' metrics, so no bitmaps are made.
    command = [pdflatex, "-draftmode", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    log = (folder / "page.log").read_text(errors="replace")
    assert done.returncode == 0, log[-1000:]
    assert not re.findall(r"Missing character.*|.*invalid in math mode", log)
    return log


@pytest.mark.parametrize(
    ("lesson", "learner", "options"),
    [
        ("restaurant.cl", "id3", {"criterion": "gain_ratio"}),
        ("credit.cl", "id3", {"criterion": "gini", "prune": "rules"}),
        ("credit.cl", "tree", {}),
        ("play_tennis.cl", "tree", {}),
        ("choosing_tests.cl", "id3", {}),
    ],
)
def test_a_worked_tree_fits_the_page(tmp_path, lesson, learner, options):
    model = cl.load(EXAMPLES / lesson).learn(learner, **options)
    assert not re.findall("Overfull.*", compile_page(tmp_path, model.worked("latex")))


def test_a_long_table_goes_on_to_the_next_page(tmp_path):
    examples = cl.load({"x": [n / 2 for n in range(120)], "label": ["p", "q"] * 60})
    source = examples.learn("id3", max_depth=1).worked("latex")
    assert not re.findall("Overfull.*", compile_page(tmp_path, source))


def model_of(values):
    frame = pl.DataFrame({" ".join(values): values, "Δ°": values[::-1]})
    return cl.load(frame, target="Δ°", nominal=frame.columns).learn("id3")


@pytest.mark.filterwarnings("error")
def test_symbols_greek_accents_and_quotes_compile_without_a_notice(tmp_path):
    model = model_of(SETTABLE)
    compile_page(tmp_path, model.export("latex") + model.worked("latex"))


@pytest.mark.parametrize(
    "write", [lambda model: model.export("latex"), lambda model: model.worked("latex")]
)
def test_what_latex_cannot_set_stands_as_its_code_point_with_one_notice(tmp_path, write):
    model = model_of(UNSETTABLE)
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("default")
        source = write(model)
    assert ["code point" in str(notice.message) for notice in notices] == [True]
    assert set(re.findall(r"U\+(\w+)", source)) == {"4E2D", "6587", "1F600", "0436"}
    compile_page(tmp_path, source)


@pytest.mark.filterwarnings("ignore::conceptlearn.Notice")
def test_every_character_compiles_in_every_font_that_is_used(tmp_path):
    texts = (escaped(chr(code)) for code in [*range(0x3000), sys.maxunicode])
    settable = [text for text in texts if "U+" not in text]
    uses = [r"$\textit{%s}$", r"$\textrm{%s}$", r"{\ttfamily %s}", r"\subsection*{%s}"]
    compile_page(tmp_path, "\n\n".join(use % text for use in uses for text in settable))


@pytest.mark.parametrize(
    ("text", "source"),
    [("≤", r"\ensuremath{\leq}"), ("ï", r"\"{\i}"), ("e\u0301", r"\'{e}"), ("ệ", r"\d{\^{e}}")],
)
def test_a_character_is_written_with_its_usual_command(text, source):
    assert escaped(text) == source
