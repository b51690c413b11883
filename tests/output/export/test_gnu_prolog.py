"""The Prolog export gives the answers of `predict` in GNU Prolog and in SWI-Prolog."""

import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from random import Random

import polars as pl
import pytest

import conceptlearn as cl
from conceptlearn.data.reading import Reading
from tests.output.export import test_days_between as days
from tests.output.export import test_scorecards as cards
from tests.support.tables import instance, literal, random_table

pytestmark = pytest.mark.filterwarnings("error:this export needs")

EXAMPLES = Path(__file__).parents[3] / "examples"
# Goals come from the standard input, as a user's do. Each gets a line with all its answers.
ASK = """
ask :- read(Asked), ( Asked == end_of_file -> halt ; answer(Asked), ask ).
answer(Answer-Goal) :- write('>'), ( call(Goal), write(Answer), write('\\t'), fail ; nl ).
:- initialization((catch(set_stream(user_output, encoding(utf8)), _, true))).
"""
COMMANDS = {
    "gprolog": ["--init-goal", "consult('model.pl'), consult('ask.pl'), ask"],
    "swipl": ["-q", "-f", "none", "-g", "prompt(_, ''), ask", "model.pl", "ask.pl"],
}


@pytest.fixture
def run(tmp_path):
    """The answers to each `Answer-Goal`, once a program has loaded without a warning."""

    def answers(prolog, program, goals):
        if not (path := shutil.which(prolog)):
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"{prolog} is not installed (Debian: gprolog, swi-prolog-nox)")
        (tmp_path / "model.pl").write_text(program, encoding="utf-8")
        (tmp_path / "ask.pl").write_text(ASK)
        done = subprocess.run(
            [path, *COMMANDS[prolog]],
            input="".join(f"{goal}.\n" for goal in goals),
            cwd=tmp_path,
            env=os.environ | {"LANG": "C", "LC_ALL": "C"},
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )
        lines = [line for line in done.stdout.split("\n") if line]
        remarks = [line for line in lines if not re.match(r">|compiling |.* compiled, ", line)]
        assert (done.returncode, done.stderr, remarks) == (0, "", [])
        return [line[1:].split("\t")[:-1] for line in lines if line.startswith(">")]

    return answers


@pytest.fixture
def check(run):
    """Asserts that each instance gets just its expected class."""

    def check_answers(model, instances, expected, name="label", prologs=COMMANDS):
        program, goals = model.export("prolog"), [f"C-{name}({x}, C)" for x in instances]
        for prolog in prologs:
            assert run(prolog, program, goals) == [[str(label)] for label in expected], prolog

    return check_answers


@pytest.fixture
def check_program(run):
    def check_proofs(model, truths, prologs=COMMANDS):
        program, goals = model.export("prolog"), [f"yes-once({goal})" for goal in truths]
        for prolog in prologs:
            assert list(map(bool, run(prolog, program, goals))) == list(truths.values()), prolog

    return check_proofs


def with_missing_codes(model, *codes):
    """The model as if its table had been read with these missing codes."""
    inner = model.learned.model
    inner.schema = replace(inner.schema, reading=Reading(missing=codes))
    return model


def written(text, concept="row(x)"):
    """A model with the class `p` where a body holds, and otherwise `q`."""
    return cl.loads(
        f"concept({concept}). target(label). :- decision_list(label/2). {text} label(_, q)."
    ).model


@pytest.mark.parametrize("learner", ["id3", "tree", "rules"])
@pytest.mark.parametrize("seed", range(2))
def test_models_of_random_tables(check, learner, seed):
    table = random_table(Random(seed), awkward=True)
    repeated = replace(table, rows=table.rows * 6, labels=table.labels * 6)
    model = cl.loads(repeated.text).learn(learner)
    check(model, map(instance, table.all_rows), model.predict(table.frame(table.all_rows)))


@pytest.mark.parametrize("name", cards.CARDS)
def test_scorecards(run, name):
    model = cards.scorecard(*cards.CARDS[name])
    read = float if name == "a number" else str
    goals = [f"C-risk({person}, C)" for person in cards.PEOPLE]
    answers = run("gprolog", model.export("prolog"), goals)
    assert [read(answer) for (answer,) in answers] == list(map(read, model.predict(cards.FRAME)))


@pytest.mark.parametrize("name", days.DERIVATIONS)
def test_days_between_dates(check, name):
    model, expected = days.model_and_answers(name)
    rows = [instance([cell and str(cell) for cell in pair]) for pair in days.PAIRS]
    check(model, rows, expected)


def test_days_between_as_a_closure_beside_a_namesake_of_its_helper(check):
    model = written(
        "attribute(x, date). iso_day_number(_, 7). label(X, p) :- x(X, D), iso_day_number(D, N),"
        " maplist(days_between('2024-02-23'), [D], [N])."
    )
    check(model, ["row('2024-03-01')", "row('2024-03-02')", "row(?)"], "pqq")


def test_a_version_space(check):
    model = cl.load(EXAMPLES / "enjoy_sport.cl").learn("candidate_elimination")
    concept = model.learned.model.schema
    rows = ["sunny, warm, normal, strong, cool, change", "rainy, cold, normal, weak, warm, same"]
    rows += ["sunny, cold, normal, strong, warm, same"]
    days = [f"{concept.name}({row})" for row in rows]
    check(model, days, list(map(model.classify, days)), concept.target.name)


@pytest.mark.parametrize(
    "values",
    [
        ["é", "Größe", "≤", "λόγος", "中文", "😀", "a\N{NO-BREAK SPACE}b", "a\u2028b", "a\x85b"],
        [
            "#=",
            "<>",
            "|",
            "##",
            "#\\",
            ",",
            ";",
            ":-",
            "-",
            "\\+",
            "$",
            "=>",
            "{}",
            ".",
            "!",
            "/*",
            "%",
        ],
        ["public", "dynamic", "table", "as", "xor", "mod", "initialization", 'a"b', "`", "it's"],
    ],
    ids=["unicode", "symbols", "words"],
)
@pytest.mark.parametrize("learner", ["id3", "tree"])
def test_awkward_atoms_as_names_values_and_classes(check, learner, values):
    labels = [values[n // 2] if learner == "tree" else values[~n] for n in range(len(values))]
    frame = pl.DataFrame({values[0]: values * 8, values[1]: labels * 8})
    model = cl.load(frame).learn(learner)
    check(model, [instance([v]) for v in values], labels, literal(values[1]))


def test_a_word_beyond_ascii_is_read_in_capitals(check):
    model = cl.load(pl.DataFrame({"x": ["été", "hiver"], "label": ["p", "q"]})).learn("id3")
    check(model, ["row('ÉTÉ')", "row('Été')", "row('HIVER')"], "ppq")


@pytest.mark.parametrize("name", ["last", "name", "print", "tidy_row", "|"])
def test_a_target_with_a_reserved_name_is_renamed_with_a_notice(check, name):
    model = cl.load(pl.DataFrame({"member": ["a", "b"], name: ["p", "q"]})).learn("id3")
    with pytest.warns(cl.Notice, match=f"ask for '?predicted_{re.escape(name)}'?/2"):
        check(model, ["row(a)", "row(b)"], "pq", literal(f"predicted_{name}"))


def test_no_predicate_keeps_a_name_that_a_prolog_reserves(run):
    built_in = {
        "gprolog": "set_prolog_flag(strict_iso, off), predicate_property(P, built_in)",
        "swipl": "predicate_property(system:P, iso)",
    }
    keys = []
    for prolog, goal in built_in.items():
        keys += run(prolog, "", [f"(N/A)-({goal}, functor(P, N, A), atom_length(N, L), L > 1)"])[0]
    heads = []
    for key in sorted(set(keys)):
        name, arity = key.rsplit("/", 1)
        head = literal(name.strip("()")) + (f"({', '.join('a' * int(arity))})" * (arity != "0"))
        try:
            cl.loads(f"{head}.")
        except cl.ConceptLearnError:  # It is built in here too.
            continue
        heads.append(head)
    assert len(heads) > 300
    calls = "".join(f"{head}. all({n}) :- {head}.\n" for n, head in enumerate(heads))
    model = written(f"{calls} label(_, p) :- all(_).")
    for prolog in COMMANDS:
        assert len(run(prolog, model.export("prolog"), ["N-all(N)"])[0]) == len(heads)


def test_background_and_library_predicates_keep_their_meaning(check):
    model = written(
        """
        attribute(last, numeric). attribute(name, [a, b]). attribute(reverse, numeric).
        append(_, _, mine). my_append(_, _, other). print(1). print(2). cell(a, b, c).
        twice(Goal, A, C) :- call(Goal, A, B), call(Goal, B, C).
        succ(A, B) :- B is A + 10.
        :- dynamic(see/1). see(0).
        reverse(X, Größe) :- last(X, N), name(X, a), twice(succ, N, M), last([0, M], Größe).
        label(X, p) :-
            value(X, reverse, 21), append(_, _, mine), my_append(_, _, other), cell(a, b, c),
            union([1], [2], Both), maplist(print, Both), forall(member(É, Both), print(É)),
            delete([f(1)], f(_), []), assertz(see(1)), retract(see(1)), not(print(3)).
        """,
        "row(last, name)",
    )
    rows = ["row(1, a)", "row(2, a)", "row(1, b)"]
    assert list(map(model.classify, rows)) == list("pqq")
    check(model, rows, "pqq")


def test_arithmetic_has_the_same_values_and_types(check):
    results = {
        "4 / 2": "2",
        "5 / 2": "2.5",
        "2 ** 3": "8",
        "2 ^ -1": "0.5",
        "-1 ** -3": "-1",
        "round(2)": "2",
        "round(2.5)": "3",
        "integer(-2.5)": "-3",
        "floor(6 / 3) + ceiling(0.5) + truncate(7)": "10",
        "float_integer_part(2)": "2.0",
        "log2(536870912)": "29.0",
        "log(2, 4)": "2.0",
        "5 xor 1": "4",
        "-(1) - -1": "0",
        "0.1 + 0.2": "0.30000000000000004",
    }
    rules = [
        f"label(X, p) :- x(X, N), N =:= {n}, V is {expression}, V == {value}, round(V) < 2 ** 99.0."
        for n, (expression, value) in enumerate(results.items())
    ]
    model = written("attribute(x, numeric). " + " ".join(rules))
    rows = [f"row({n})" for n in range(len(rules))]
    assert set(map(model.classify, rows)) == {"p"}
    check(model, rows, "p" * len(rows))


@pytest.mark.parametrize(
    ("domain", "body"),
    [
        ("[1, 2]", "x(X, 2)"),
        ("[1.0, 2.0]", "x(X, 2.0)"),
        ("['1', '2']", "x(X, '2')"),
        ("numeric", "x(X, 2)"),
        ("numeric", "x(X, V), 0 is V mod 2"),
        ("numeric", "value(X, half, 1)"),
    ],
)
def test_2_and_2_point_0_are_one_value(check, domain, body):
    half = "attribute(half, [0.5, 1]). half(row(N), H) :- H is N * 0.5." * ("half" in body)
    model = written(f"attribute(x, {domain}). {half} label(X, p) :- {body}.")
    assert list(model.predict(pl.DataFrame({"x": [2.0, 1.0]}))) == list("pq")
    check(model, ["row(2)", "row(2.0)", "row(1)", "row(1.0)"], "ppqq")


def test_close_and_extreme_floats_stay_apart(check):
    numbers = [-1e300, -1e-7, 0.3, 0.1 + 0.2, 1e22, 1e300]
    model = cl.load(pl.DataFrame({"x": numbers, "label": list("pqpqpq")})).learn("id3")
    check(model, [instance([number]) for number in numbers], "pqpqpq")


@pytest.mark.parametrize("values", [[True, False], [1, 0]])
def test_true_and_1_are_one_boolean(check, values):
    model = cl.load(pl.DataFrame({"x": values, "label": ["p", "q"]}), nominal="x").learn("id3")
    cells = ["true", "'TRUE'", "1", "1.0", "false", "0", "0.0"]
    check(model, [f"row({cell})" for cell in cells], "ppppqqq")


def test_a_date_compares_rightly_however_its_time_is_written(check):
    days = ["2024-02-29", "2024-02-29 06:00:00", "2024-02-29 06:00:00.500000"]
    rules = [f"label(X, d{n}) :- x(X, D), D @=< '{day}'." for n, day in enumerate(days)]
    model = written("attribute(x, date). " + " ".join(rules))
    times = ["00:00:00", "00:00", "05:59", "06:00", "06:00:00Z", "06:00:00.000", "06:00:00.5", "07"]
    cells = [f"2024-02-29{mark}{time}" for mark in "T " for time in times]
    rows = [instance([cell]) for cell in [*cells, "2024-02-29", "2024-03-01", None]]
    check(model, rows, list(map(model.classify, rows)))


def test_missing_codes_are_missing(check):
    frame = pl.DataFrame(
        {"n": [1, 9, None, 1, 1], "w": ["a", "a", "a", "b", None], "label": list("pqrst")}
    )
    model = with_missing_codes(cl.load(frame).learn("id3"), "9999", "-1.5", "unknown")
    no_number, no_word = model.classify("row(?, a)"), model.classify("row(1, ?)")
    assert no_number != model.classify("row(9998, a)")
    rows = [f"row({n}, a)" for n in ("9999", "9999.0", "-1.5", "unknown")]
    check(model, [*rows, "row(1, unknown)", "row(1, 9999)"], [no_number] * 4 + [no_word] * 2)


@pytest.mark.parametrize(
    "derivation", ["d(row(N), D) :- D is N + 1.", "d(X, D) :- x(X, N), D is N + 1."]
)
def test_a_missing_code_is_missing_in_a_derived_attribute(check, derivation):
    model = written(
        f"attribute(x, numeric). attribute(d, numeric). {derivation} label(X, p) :- missing(X, d)."
    )
    rows = ["row(9999)", "row(9999.0)", "row(?)", "row(9998)"]
    check(with_missing_codes(model, "9999"), rows, "pppq")


def test_a_missing_code_is_missing_in_a_program(check_program):
    model = cl.loads(":- program(row/1). row(N) :- number(N), N > 5.").model
    truths = {"row(8)": True, "row(9999.0)": False, "row(1)": False}
    check_program(with_missing_codes(model, "9999"), truths)


def test_a_recursive_program_with_reserved_names(check_program):
    model = cl.loads(
        """:- program(member/2).
        member(A, B) :- name(A, B).
        member(A, B) :- name(A, C), member(C, B).
        name('Zoë', b). name(b, '≤').
        """
    ).model
    truths = {"predicted_member('Zoë', '≤')": True, "predicted_member(b, 'Zoë')": False}
    with pytest.warns(cl.Notice, match="ask for predicted_member/2"):
        check_program(model, truths)
        assert "% name/2 is my_name/2 here" in model.export("prolog")


def test_a_learned_program(check_program):
    model = cl.load(EXAMPLES / "family.cl").learn("relational")
    check_program(model, {"ancestor(ada, hana)": True, "ancestor(hana, ada)": False})


@pytest.mark.parametrize(
    ("need", "background"),
    [
        ("tabling", ":- table(good/1). good(A) :- good(A). good(a)."),
        ("strings", 'good(a) :- atomic("text").'),
        ("integers of any size", f"good(a) :- {2**60} > 0."),
        ("the null character", r"good(a). good('\x0\')."),
        ("terms of over 255", f"good(a). good(f({', '.join('a' * 256)}))."),
        ("Unicode atoms", "good(a) :- atom_length(é, 1)."),
        ("room for a large", "good(a)." + f" good({'c' * 1000})." * 150),
        ("sorting by value", "good(a) :- sort([2.5, 1], [1, _])."),
    ],
    ids=lambda text: text[:20],
)
def test_what_gnu_prolog_lacks_is_said_in_a_notice_and_at_the_top(check, need, background):
    model = written(f"attribute(x, [a, b]). {background} label(X, p) :- x(X, V), good(V).")
    with pytest.warns(cl.Notice, match=f"needs a Prolog with {need}"):
        assert model.export("prolog").startswith(f"% Needs {need}")
        check(model, ["row(a)", "row(b)"], "pq", prologs=["swipl"])
