"""What declarations mean, and where their errors point."""

import pytest

import conceptlearn as cl

HEADER = "concept(obj(size, color)).\nattribute(color, [red, orange, blue]).\n"
OBJECTS = f"""{HEADER}attribute(size, ordered([small, medium, large])).
is_a(red, warm). is_a(orange, warm). pos(obj(small, red)). neg(obj(large, blue))."""


@pytest.mark.parametrize(
    ("goal", "holds"),
    [
        ("concept(obj(size, color)), attribute(color, [red | _])", True),
        ("value(obj(small, red), color, red), color(obj(small, red), red)", True),
        ("example(obj(large, blue), negative)", True),
        ("covers(obj(_, warm), obj(large, orange))", True),
        ("covers(obj(_, warm), obj(large, blue))", False),
        ("covers(obj(_, {red, blue}), obj(large, blue))", True),
        ("covers(obj(_, {red, blue}), obj(large, orange))", False),
        ("covers(obj(X, _), obj(small, ?)), var(X)", True),
        ("covers(obj(_, warm), obj(small, ?))", False),
        ("covers(false, obj(small, red))", False),
        ("more_general(obj(_, warm), obj(_, {red, orange}))", True),
        ("strictly_more_general(obj(_, warm), obj(_, {red, orange}))", False),
        ("more_general(obj(_, red), obj(_, warm))", False),
        ("lgg(obj(small, red), obj(small, orange), G), G == obj(small, warm)", True),
        ("consistent(obj(_, warm))", True),
        ("consistent(obj(_, _))", False),
    ],
)
def test_goals_follow_the_declarations(goal, holds):
    assert bool(list(cl.loads(OBJECTS).query(goal))) == holds


def test_without_a_concept_attributes_are_numbered():
    assert list(cl.loads("pos(p(x, y)).").query("value(p(x, y), a2, V)")) == [{"V": "y"}]


@pytest.mark.parametrize(
    ("before", "after", "advice"),
    [
        ("pos(obj(small, ", "blu)).", "Did you mean 'blue'?"),
        ("pos(obj(blu, ", "blu)).", "Did you mean 'blue'?"),
        ("attribute(", "sise, [small]).", "Did you mean 'size'?"),
        ("attribute(", "color, [green]).", "already declared"),
        ("attribute(size, ", "numerical).", "numeric"),
        ("attribute(size, [small, ", "small]).", "twice"),
        ("attribute(size, integer(1, 5)). pos(obj(", "6, red)).", "size"),
        ("attribute(size, numeric). pos(obj(", "big, red)).", "size"),
        ("", "concept(thing(size)).", "already"),
        ("operators([", "add_disjunkt]).", "Did you mean 'add_disjunct'?"),
        ("is_a(red, warm). ", "is_a(warm, red).", "cycle"),
        ("hypothesis(h, obj(", "?, red)).", "write _"),
        ("", "pos(small, red).", "pos(Instance)"),
        (":- include(", "'absent.cl').", "no file"),
    ],
)
def test_a_wrong_declaration_is_located(before, after, advice):
    with pytest.raises(cl.ConceptLearnError) as caught:
        cl.loads(f"{HEADER}{before}{after}\nneg(obj(1, blue)).")
    assert advice in caught.value.message
    assert caught.value.location[1:3] == (3, len(before) + 1)


def test_an_include_is_relative_to_its_own_file(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "main.cl").write_text(":- include('parts/a.cl').")
    (tmp_path / "parts/a.cl").write_text(":- include('b.cl').")
    (tmp_path / "parts/b.cl").write_text("found(here).")
    assert list(cl.load(tmp_path / "main.cl").query("found(X)")) == [{"X": "here"}]


def test_a_file_that_includes_itself_is_an_error(tmp_path):
    (tmp_path / "a.cl").write_text(":- include('a.cl').")
    with pytest.raises(cl.ConceptLearnError, match="include one another"):
        cl.load(tmp_path / "a.cl")
