"""`covers`, `more_general`, `consistent`, `lgg`, `classify` and traces are one relation.

Each hypothesis is generated with its text and its extension: the instances that it covers by the
definitions. The taxonomies have several parents.
"""

import pickle
from collections import Counter
from itertools import combinations, product
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conceptlearn as cl
from conceptlearn.logic.syntax import read_term
from conceptlearn.version_spaces import search

SEARCHES = ["specific_to_general", "general_to_specific", "candidate_elimination"]


class Hierarchy(NamedTuple):
    leaves: list
    below: dict
    text: str


class Written(NamedTuple):
    text: str
    extension: frozenset


@st.composite
def hierarchies(draw, prefix, leaves, nodes):
    values = [f"{prefix}{n}" for n in range(leaves)]
    below, links = {value: {value} for value in values}, []
    for node in (f"{prefix}_node{n}" for n in range(nodes)):
        children = draw(st.sets(st.sampled_from(list(below)), min_size=2, max_size=3))
        below[node] = {node}.union(*map(below.get, children))
        links += [f"is_a({child}, {node})." for child in sorted(children)]
    return Hierarchy(values, below, " ".join(draw(st.permutations(links))))


def holds(kb, goal):
    return bool(list(kb.query(goal)))


def extension_of(kb, hypothesis, instances):
    return frozenset(i for i in instances if holds(kb, f"covers(({hypothesis}), {i})"))


def assert_compared_as_sets(kb, one, other):
    for a, b in (one, other), (other, one):
        assert holds(kb, f"more_general(({a.text}), ({b.text}))") == (a.extension >= b.extension)


def least(extensions):
    return {e for e in extensions if not any(other < e for other in extensions)}


def greatest(extensions):
    return {e for e in extensions if not any(other > e for other in extensions)}


# Attributes: a kind from a hierarchy, in which a node may be a value too, and a whole number.


class Table(NamedTuple):
    kinds: list
    hierarchy: Hierarchy
    operators: str

    @property
    def rows(self):
        return {f"obj({kind}, {size})": (kind, size) for kind in self.kinds for size in range(3)}

    @property
    def text(self):
        kinds = f"attribute(kind, [{', '.join(self.kinds)}])."
        shape = "concept(obj(kind, size)). attribute(size, integer(0, 2))."
        return f"{shape} {kinds} {self.hierarchy.text} {self.operators} "


@st.composite
def tables(draw):
    hierarchy = draw(hierarchies("k", 4, 3))
    inner = draw(st.sampled_from([[], [], ["k_node0"]]))
    operators = draw(st.sampled_from(["", "", "operators([add_disjunct]).", "operators([])."]))
    return Table(hierarchy.leaves + inner, hierarchy, operators)


@st.composite
def bodies(draw, table):
    """Goals about X, the same as a term, and the rows that pass them."""
    names = draw(st.lists(st.sampled_from(list(table.hierarchy.below)), min_size=1, max_size=2))
    kind = names[0] if len(names) == 1 else f"{{{', '.join(names)}}}"
    kinds = set().union(*map(table.hierarchy.below.get, names))
    low, high = sorted(draw(st.lists(st.integers(0, 2), min_size=2, max_size=2)))
    bounds = f"S >= {low}, S < {high + 1}"
    rows = frozenset(i for i, (k, size) in table.rows.items() if k in kinds and low <= size <= high)
    if draw(st.booleans()):
        return f"kind(X, {kind}), size(X, S), {bounds}", f"obj({kind}, S) :- {bounds}", rows
    rows = frozenset(i for i, (k, _) in table.rows.items() if k in kinds)
    return f"kind(X, {kind})", f"obj({kind}, _)", rows


@st.composite
def over_attributes(draw, table):
    (goals, term, rows), (more_goals, other_term, more_rows) = (
        draw(bodies(table)),
        draw(bodies(table)),
    )
    forms = [
        Written(term, rows),
        Written(f"X :- {goals}", rows),
        Written(goals, rows),
        Written(f"X :- ({goals} ; {more_goals.replace('S', 'T')})", rows | more_rows),
        Written(f"({term}) ; ({other_term})", rows | more_rows),
    ]
    return draw(st.sampled_from(forms))


@settings(max_examples=120)
@given(st.data())
def test_every_way_to_write_a_hypothesis_over_attributes_means_the_same(data):
    table = data.draw(tables())
    one, other = data.draw(over_attributes(table)), data.draw(over_attributes(table))
    examples = (f"{'pos' if i in other.extension else 'neg'}({i})." for i in table.rows)
    kb = cl.loads(table.text + " ".join(examples))
    assert extension_of(kb, one.text, table.rows) == one.extension
    assert_compared_as_sets(kb, one, other)
    assert holds(kb, f"consistent(({other.text}))")
    assert holds(kb, f"consistent(({one.text}))") == (one.extension == other.extension)
    lggs = [a["G"] for a in kb.query(f"lgg(({one.text}), ({other.text}), G)")]
    found = [extension_of(kb, lgg, table.rows) for lgg in lggs]
    assert found and all(extension >= one.extension | other.extension for extension in found)
    assert len(least(found)) == len(found)


@settings(max_examples=60)
@given(st.data())
def test_a_rule_with_nodes_fires_for_what_it_covers_in_every_form(data):
    table = data.draw(tables())
    goals, _, rows = data.draw(bodies(table))
    rules = f":- decision_list(class/2). class(X, yes) :- {goals}. class(_, no)."
    model = cl.loads(table.text + rules).model
    exec(model.export("python"), exported := {})
    reopened = pickle.loads(pickle.dumps(model))
    for instance, (kind, size) in table.rows.items():
        answers = {model.classify(instance), reopened.classify(instance)}
        answers.add(exported["predict"]({"kind": kind, "size": size}))
        assert answers == {"yes" if instance in rows else "no"}


@settings(max_examples=60)
@given(st.data(), st.sampled_from([*SEARCHES, "find_s", "disjunctive", "id3"]))
def test_what_is_learned_over_attributes_covers_what_it_classifies(data, learner):
    table = data.draw(tables())
    *_, rows = data.draw(bodies(table))
    seen = data.draw(st.lists(st.sampled_from(list(table.rows)), min_size=1, max_size=5))
    kb = cl.loads(table.text + " ".join(f"{'pos' if i in rows else 'neg'}({i})." for i in seen))
    model = kb.learn(learner)
    if learner == "id3":
        printed = cl.loads(table.text + str(model)).model
        assert [printed.classify(i) for i in table.rows] == [model.classify(i) for i in table.rows]
    elif learner not in SEARCHES:
        covered = set().union(*(extension_of(kb, h, table.rows) for h in model.disjuncts))
        assert covered == {i for i in table.rows if model.classify(i) == "positive"}
    elif model.status != "collapsed":
        specific, general = (
            [extension_of(kb, h, table.rows) for h in side]
            for side in (model.specific, model.general)
        )
        for instance in table.rows:
            verdict = "unknown" if any(instance in g for g in general) else "negative"
            verdict = "positive" if all(instance in s for s in specific) else verdict
            assert model.classify(instance) == verdict


# Nested terms: t(F(A), B), with one hierarchy of values and one of function names.


class Terms(NamedTuple):
    values: Hierarchy
    names: Hierarchy

    @property
    def text(self):
        return f"{self.values.text} {self.names.text} "

    def instances(self, every=False):
        """With `every`, also the nodes and some strangers, which tell all patterns apart."""
        values = [*self.values.below, "v", "w"] if every else self.values.leaves
        names = [*self.names.below, "g"] if every else self.names.leaves
        return {f"t({f}({a}), {b})": (f, a, b) for f, a, b in product(names, values, values)}

    def language(self):
        instances, slots = self.instances(every=True), {"_": None, **self.values.below}

        def rows(test):
            return frozenset(i for i, parts in instances.items() if test(*parts))

        def allows(slot, value):
            return slot == "_" or value in slots[slot]

        found = [Written(f"t(_, {y})", rows(lambda f, a, b, y=y: allows(y, b))) for y in slots]
        for name, names in self.names.below.items():
            named = rows(lambda f, a, b, names=names: f in names)
            found.append(Written(f"t({name}(X), X)", named & rows(lambda f, a, b: a == b)))
            for x, y in product(slots, repeat=2):
                allowed = rows(lambda f, a, b, x=x, y=y: allows(x, a) and allows(y, b))
                found.append(Written(f"t({name}({x}), {y})", named & allowed))
        return found


nested = st.builds(Terms, hierarchies("v", 3, 2), hierarchies("f", 3, 1))


@settings(max_examples=60)
@given(nested, st.data())
def test_nested_terms_cover_compare_and_generalize_as_their_extensions_do(terms, data):
    language, kb = terms.language(), cl.loads(terms.text)
    one, other = data.draw(st.sampled_from(language)), data.draw(st.sampled_from(language))
    assert extension_of(kb, one.text, terms.instances()) == one.extension & {*terms.instances()}
    assert_compared_as_sets(kb, one, other._replace(text=other.text.replace("X", "Y")))
    by_text = {repr(read_term(h.text)): h.extension for h in language}
    lggs = kb.query(f"lgg({one.text}, {other.text.replace('X', 'Y')}, G)")
    above = {h.extension for h in language if h.extension >= one.extension | other.extension}
    assert Counter(by_text[repr(answer["G"])] for answer in lggs) == Counter(least(above))


@settings(max_examples=60)
@given(nested, st.data(), st.sampled_from(SEARCHES))
def test_the_clause_space_is_every_pattern_that_fits(terms, data, learner):
    language, instances = terms.language(), list(terms.instances())
    target = data.draw(st.sampled_from(language)).extension
    inside = [i for i in instances if i in target]
    seen = data.draw(st.lists(st.sampled_from(inside), min_size=1, max_size=3))
    seen += data.draw(st.lists(st.sampled_from(instances), max_size=4))
    seen = data.draw(st.permutations(seen))
    kb = cl.loads(terms.text + " ".join(f"{'pos' if i in target else 'neg'}({i})." for i in seen))
    fitting = {
        h.extension for h in language if all((i in h.extension) == (i in target) for i in seen)
    }
    by_text = {repr(read_term(h.text)): h.extension for h in language}

    def extensions(hypotheses):
        return Counter(by_text[repr(h)] for h in hypotheses)

    space = kb.learn(learner)
    assert extensions(space.specific) == Counter(least(fitting))
    assert extensions(space.general) == Counter(greatest(fitting))
    assert extensions(space) == Counter(fitting)
    assert space.status == ("converged" if len(fitting) == 1 else "open")
    for instance in instances[::3]:
        votes = {instance in extension for extension in fitting}
        expected = "unknown" if len(votes) > 1 else "positive" if True in votes else "negative"
        assert space.classify(instance) == expected
    model = space.learned.model
    *_, last = search.trace(model.settings.algorithm, model.space, model.examples)
    for name, members in last.boundaries.items():
        assert extensions(members) == Counter((least if name == "S" else greatest)(fitting))
    (found,) = kb.learn("find_s").specific
    covering = {h.extension for h in language if h.extension >= target.intersection(seen)}
    assert by_text[repr(found)] in least(covering)


# Clauses over facts: each object has some properties, whose names form a hierarchy.


@st.composite
def over_facts(draw, hierarchy, objects, head):
    def having(name):
        return frozenset(o for o, own in objects.items() if hierarchy.below[name] & own)

    names = st.lists(st.sampled_from(list(hierarchy.below)), min_size=1, max_size=3)
    groups = draw(st.lists(names, min_size=1, max_size=2))
    if draw(st.booleans()):
        texts = [", ".join(f"{name}(X)" for name in group) for group in groups]
        text = " ; ".join(
            texts if head or len(groups[0]) > 1 else [f"{texts[0]}, true", *texts[1:]]
        )
        rows = frozenset().union(
            *(frozenset(objects).intersection(*map(having, g)) for g in groups)
        )
    else:
        texts = [f"({' ; '.join(f'{name}(X)' for name in group)})" for group in groups]
        text = ", ".join([*texts, "true"])
        rows = frozenset(objects).intersection(
            *(frozenset().union(*map(having, g)) for g in groups)
        )
    return Written(f"t(X) :- {text}" if head else text, rows)


@settings(max_examples=80)
@given(hierarchies("p", 3, 2), st.booleans(), st.data())
def test_clauses_and_bare_conjunctions_compare_as_their_extensions_do(hierarchy, head, data):
    sets = (own for size in range(6) for own in combinations(hierarchy.below, size))
    objects = {f"o{n}": set(own) for n, own in enumerate(sets)}
    facts = sorted(f"{name}({o})." for o, own in objects.items() for name in own)
    kb = cl.loads(f"{hierarchy.text} {' '.join(facts)}")
    one, other = (data.draw(over_facts(hierarchy, objects, head)) for _ in range(2))
    assert_compared_as_sets(kb, one, other)
    for name, own in objects.items():
        instance = f"t({name})" if head else name
        body = ", ".join([*(f"{p}({name})" for p in own), "thing(it)", "true"])
        for asked in instance, f"({instance} :- {body})" if head else f"({body})":
            assert holds(kb, f"covers(({one.text}), {asked})") == (name in one.extension)
    (answer,) = kb.query(f"lgg(({one.text}), ({other.text}), G)")
    above = (holds(kb, f"more_general(({answer['G']}), ({h.text}))") for h in (one, other))
    assert answer["G"] == "true" or all(above)


@pytest.mark.parametrize(
    ("general", "specific", "expected"),
    [
        ("p(N) :- N > 3", "p(N) :- N >= 5", True),
        ("p(N) :- N >= 5", "p(N) :- N > 3", False),
        ("p(N) :- N > 3", "p({4, 7})", True),
        ("p({a, b})", "p(X) :- member(X, [b, a])", True),
        ("p(a) ; p(b)", "p({a, b})", True),
        ("p(a)", "p(X) :- X = a", True),
        ("p(X, X)", "p({a, b}, {a, b})", False),
        ("t(X) :- \\+ q(X, _)", "t(X) :- r(X), \\+ q(X, _)", True),
        ("t(X) :- r(X), \\+ q(X)", "t(X) :- s(X)", False),
    ],
)
def test_conditions_are_reasoned_about(general, specific, expected):
    assert holds(cl.KnowledgeBase(), f"more_general(({general}), ({specific}))") == expected


@pytest.mark.parametrize(
    ("general", "specific"),
    [
        ("p(N) :- N mod 2 =:= 0", "p(N) :- N mod 4 =:= 0"),
        ("p(A, B) :- A =< B", "p(A, B) :- A < B"),
        ("t(X) :- \\+ q(X, a)", "t(X) :- \\+ q(X, _)"),
        ("p(N) :- (N < 5 ; N > 3)", "p(N) :- N > 0"),
        ("\\+ p(a)", "p(_)"),
    ],
)
def test_what_cannot_be_compared_is_an_error_and_never_false(general, specific):
    with pytest.raises(cl.ConceptLearnError, match="cannot tell which is more general"):
        holds(cl.KnowledgeBase(), f"more_general(({general}), ({specific}))")


def test_inside_the_language_a_spelling_is_another_value():
    kb = cl.load({"color": ["red", "blue"], "class": ["yes", "no"]})
    model = kb.learn("find_s")
    assert model.classify(["Red"]) == "positive"
    with pytest.warns(cl.Notice, match="'Red' is not red"):
        assert model.classify("row('Red')") == "negative"
    assert not holds(kb, "specific(H), covers(H, row('Red'))")
    assert not holds(kb, "consistent(row('Red'))")


def test_a_fact_describes_an_example_from_any_argument():
    cars = "car_of(a, t1). car_of(b, t2). car_of(c, t3). in(x, a). in(y, b). closed(a). closed(b)."
    kb = cl.loads(cars + " pos(east(t1)). pos(east(t2)). neg(east(t3)).")
    (least_general,) = kb.learn("candidate_elimination").specific
    expected = "east(T) :- car_of(C, T), closed(C), in(_, C)"
    assert least_general >= expected and least_general <= expected


def test_the_clause_space_is_a_remedy_if_it_fits():
    text = "pos(o(a, a)). pos(o(b, b)). neg(o(a, b))."
    remedy = "learn(candidate_elimination, [space(clauses)])"
    assert remedy in cl.loads(text).learn().remedies()
    assert remedy not in cl.loads(text + " neg(o(c, c)).").learn().remedies()


def test_a_rule_about_numbers_need_not_expect_a_word():
    text = "is_a(N, pip) :- N < 11. is_a(jack, face). is_a(king, face). pos(c(jack)). pos(c(king))."
    kb = cl.loads(text + " neg(c(2)).")
    assert str(kb.learn("find_s").specific) == "[c(face)]"
    assert holds(kb, "covers(c(pip), c(7)), \\+ covers(c(pip), c(jack))")


SHAPES = "is_a(square, polygon). is_a(triangle, polygon). square(a). red(a). triangle(b). blue(c)."
TOYS = "concept(o(c, s)). attribute(c, [red, pink, blue]). attribute(s, [big, small]). "
NESTED = "is_a(bat, mammal). is_a(dog, mammal). pos(see(bat(small))). pos(see(dog(small)))."


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        (SHAPES, "covers((polygon(X) ; red(X)), b), \\+ covers(polygon(_), c)"),
        (SHAPES, "strictly_more_general(polygon(_), square(_))"),
        (SHAPES, "lgg((square(X), red(X)), (blue(Y), true), G), covers(G, a), covers(G, c)"),
        (SHAPES, "strictly_more_general((t(X) :- red(X)), (t(X) :- red(X), \\+ square(X)))"),
        (SHAPES, "strictly_more_general(t(_, _), (t(A, B) :- A \\== B))"),
        (SHAPES, "lgg(f({a, b}), f({b, a}), G), more_general(f({a, b}), G)"),
        (SHAPES, "lgg((f(X) :- X >= 3, X < 9), (f(Y) :- Y > 4), (f(N) :- Body)), Body == (N >= 3)"),
        (SHAPES, "N is 10 ** 400, more_general((f(X) :- X > 3), (f(Y) :- Y > N))"),
        (NESTED, "lgg(see(bat(small)), see(dog(small)), G), G == see(mammal(small))"),
        (NESTED, "generalization(see(bat(small)), climb_hierarchy, G), G == see(mammal(small))"),
        (TOYS + "bright(red). bright(pink).", "more_general((o(C, _) :- bright(C)), o(red, _))"),
        (TOYS + "bright(red).", "\\+ more_general((o(C, _) :- bright(C)), o({red, pink}, big))"),
        (TOYS, "covers((o(C, S) :- (C = red ; S = big)), o(red, ?))"),
        (
            TOYS + "pos(o(red, big)).",
            "learn(candidate_elimination), in_version_space((o(red, big) ; o(red, small)))",
        ),
    ],
)
def test_a_truth_that_follows_from_the_definitions(text, goal):
    assert holds(cl.loads(text), goal)
