"""Worked solutions, against Mitchell's Machine Learning (1997)."""

import html
import math
import re

import pytest

from tests.support.command import EXAMPLES, run

SPORT, TENNIS = EXAMPLES / "enjoy_sport.cl", EXAMPLES / "play_tennis.cl"
BAYES = ["--learner", "naive_bayes", "--set", "smoothing=0", "--instance"]


def worked(*arguments):
    status, out, err = run("worked", *arguments)
    assert (status, err) == (0, "")
    return out


def boundaries(text):
    lines = re.findall(r"^([SG]\d) = \{(.*)\}$", text, re.MULTILINE)
    return {name: set(re.findall("<(.*?)>", members)) for name, members in lines}


def test_candidate_elimination_follows_figures_2_4_to_2_6():
    anything = {"?, ?, ?, ?, ?, ?"}
    assert boundaries(worked(SPORT, "--mitchell")) == {
        "S0": {", ".join("\u2205" * 6)},
        "S1": {"Sunny, Warm, Normal, Strong, Warm, Same"},
        "S2": {"Sunny, Warm, ?, Strong, Warm, Same"},
        "S3": {"Sunny, Warm, ?, Strong, Warm, Same"},
        "S4": {"Sunny, Warm, ?, Strong, ?, ?"},
        **dict.fromkeys(["G0", "G1", "G2"], anything),
        "G3": {"Sunny, ?, ?, ?, ?, ?", "?, Warm, ?, ?, ?, ?", "?, ?, ?, ?, ?, Same"},
        "G4": {"Sunny, ?, ?, ?, ?, ?", "?, Warm, ?, ?, ?, ?"},
    }


@pytest.mark.parametrize("learner", ["find_s", "specific_to_general"])
def test_a_search_from_below_ends_with_s_alone(learner):
    text = worked(SPORT, "--learner", learner)
    assert "S4 = {day(sunny, warm, _, strong, _, _)}" in text and "G4" not in text


def test_the_gains_are_those_of_section_3_4():
    """The book rounds along the way, so its last digit may be one less."""
    gains = re.findall(r"Gain\(S, (\w+)\) = .* = (.*)", worked(TENNIS, "--learner", "id3"))
    at_root = {"outlook": 0.246, "humidity": 0.151, "wind": 0.048, "temperature": 0.029}
    when_sunny = {"humidity": 0.970, "temperature": 0.570, "wind": 0.019}
    for found, book in (gains[:4], at_root), (gains[4:7], when_sunny):
        assert {name: float(gain) for name, gain in found} == pytest.approx(book, abs=0.0011)


def test_every_side_of_an_equation_has_the_same_value():
    text = worked(EXAMPLES / "credit.cl", "--learner", "id3")
    equations = re.findall(r"^(?:Gain|Entropy)\(.*?\) = (.*)", text, re.MULTILINE)
    assert len(equations) > 5
    for equation in equations:
        sides = re.sub(r"(\d) log2", r"\1 * log2", equation).split(" = ")
        values = [eval(side, {"log2": math.log2}) for side in sides]
        assert values == pytest.approx([values[-1]] * len(values), abs=0.002)


def test_naive_bayes_follows_section_6_9_1():
    text = worked(TENNIS, *BAYES, "day(sunny, cool, high, strong)")
    assert "For yes: 9/14 * 2/9 * 3/9 * 3/9 * 3/9 = 1/189 = 0.0053" in text
    assert "For no: 5/14 * 3/5 * 1/5 * 4/5 * 3/5 = 18/875 = 0.0206" in text
    assert "The answer is no, with probability 0.795." in text


@pytest.mark.parametrize(
    ("form", "heading", "term"),
    [
        ("text", "At the root\n---", "- 9/14 log2(9/14)"),
        ("markdown", "### At the root", r"- \frac{9}{14} \log_2 \frac{9}{14}"),
        ("latex", r"\subsection*{At the root}", r"- \frac{9}{14} \log_2 \frac{9}{14}"),
        ("html", "<h2>At the root</h2>", "- 9/14 log2(9/14)"),
    ],
)
def test_each_format_has_the_entropy_of_the_root(form, heading, term):
    text = worked(TENNIS, "--format", form)
    line = next(line for line in text.splitlines() if "Entropy(S)" in line)
    assert text.startswith(heading) and term in line and "= 0.940" in line


@pytest.fixture(params=["id3", "naive_bayes", "candidate_elimination"])
def about(request, tmp_path):
    """The solution for a table that has some text as a name and as a value."""

    def solution(text, form):
        path = tmp_path / "table.csv"
        path.write_text(f'"{text}",play\n' + f'"{text}",yes\nplain,no\n' * 2)
        return worked(path, "--learner", request.param, "--format", form)

    return solution


def test_markup_in_a_value_stays_text_in_html(about):
    page = about("<script>x</script>", "html")
    assert set(re.findall(r"</?(\w+)", page)) <= {"h2", "p", "table", "tr", "th", "td", "pre"}
    assert "<script>x</script>" in html.unescape(page)


def test_markup_in_a_value_stays_text_in_markdown(about):
    prose = re.sub(r"(?m)^    .*", "", about("<b>[a](b)|*c*$", "markdown"))
    assert prose.count("<b") == prose.count(r"\<b\>\[a\](b)\|\*c\*\$") > 0


def test_a_command_in_a_value_stays_text_in_latex(about):
    source = about(r"\input{x}%&#", "latex")
    assert source.count("input") == source.count(r"\textbackslash{}input\{x\}\%\&\#") > 0


def test_an_escape_in_a_value_never_reaches_the_terminal(about):
    text = about("\x1b[2Jgone", "text")
    assert "gone" in text and "\x1b" not in text


def test_a_learner_without_steps_names_some_that_have_them():
    status, out, err = run("worked", TENNIS, "--learner", "knn")
    assert (status, out) == (2, "")
    for learner in ("id3", "sequential_covering", "naive_bayes"):
        assert learner in err and run("worked", TENNIS, "--learner", learner).status == 0


def test_a_rule_list_shows_the_examples_that_each_rule_decides():
    assert "right on" in run("worked", TENNIS, "--learner", "rules").out
    assert "right on" in run("learn", TENNIS, "--learner", "rules", "--trace").out


@pytest.mark.parametrize("file", [TENNIS, TENNIS.with_suffix(".csv")], ids=["program", "table"])
def test_the_instance_may_be_written_as_in_the_book(file):
    assert "is no, with probability 0.795" in worked(file, *BAYES, "<Sunny, Cool, High, Strong>")


def test_a_question_mark_in_the_instance_is_a_missing_value():
    assert "For yes: 9/14 * 2/9 = 1/7" in worked(TENNIS, *BAYES, "<Sunny, ?, ?, ?>")
