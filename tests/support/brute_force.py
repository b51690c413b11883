"""Small random concept-learning problems, solved by listing every hypothesis.

Nothing here uses conceptlearn. A hypothesis is the set of the instances that it covers, kept as an
integer with one bit for each member of `Problem.instances`. So `false` is 0.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations, product
from math import ceil, log2
from operator import and_

from hypothesis import strategies as st

MISSING = None
KINDS = ("closed", "open", "ordered", "integer", "real")
_DECLARED = {
    "closed": "[{listed}]",
    "ordered": "ordered([{listed}])",
    "integer": "integer({first}, {last})",
    "real": "numeric",
}


@dataclass(frozen=True)
class Attribute:
    """Examples take their values from `pool`. `links` are (child, parent) pairs."""

    name: str
    kind: str
    pool: tuple
    links: tuple = ()
    step: str = "is_a"
    add_disjunct: bool = False

    def declarations(self):
        if self.kind in _DECLARED:
            listed, first, last = ", ".join(map(str, self.pool)), self.pool[0], self.pool[-1]
            domain = _DECLARED[self.kind].format(listed=listed, first=first, last=last)
            yield f"attribute({self.name}, {domain})."
        for child, parent in self.links:
            if self.step == "is_a":
                yield f"is_a({child}, {parent})."
            else:
                yield f"operator(lift, From, {parent}) :- From == {child}."
        if self.add_disjunct:
            yield f"operators({self.name}, [climb_hierarchy, widen_interval, add_disjunct])."

    def below(self, node):
        return {node}.union(*(self.below(child) for child, up in self.links if up == node))

    def domain(self, seen):
        """One value for each case that hypotheses can tell apart."""
        if self.kind == "real":
            return sorted([self.pool[0] - 0.25, *seen, *(number + 0.25 for number in seen)])
        if self.kind != "open":
            return list(self.pool)
        known = set(seen)
        for _, parent in self.links if self.step == "is_a" else ():
            if self.below(parent) & seen:
                known |= self.below(parent) & set(self.pool)
        return [*sorted(known), f"{self.name}_other"]

    def constraints(self, domain):
        """The sets of values that a hypothesis may allow. Only the whole allows a missing one."""
        sets = [[value] for value in domain] + [domain]
        sets += [self.below(parent) & set(domain) for _, parent in self.links]
        if self.kind in ("ordered", "integer", "real"):
            sets += [domain[low:high] for low, high in combinations(range(len(domain) + 1), 2)]
        if self.add_disjunct and self.kind != "real":
            sets += [some for size in range(len(domain)) for some in combinations(domain, size)]
        whole = frozenset([*domain, MISSING])
        return {whole if len(some) == len(domain) else frozenset(some) for some in sets if some}


@dataclass(frozen=True)
class Problem:
    """`examples` are (instance, is_positive) pairs, in order."""

    attributes: tuple
    examples: tuple

    @property
    def text(self):
        lines = [f"concept(obj({', '.join(a.name for a in self.attributes)}))."]
        lines += [line for attribute in self.attributes for line in attribute.declarations()]
        lines += [f"{'pos' if sign else 'neg'}({term(x)})." for x, sign in self.examples]
        return "\n".join(lines) + "\n"

    def __repr__(self):
        return self.text

    def _repr_pretty_(self, printer, _):
        printer.text(self.text)

    @cached_property
    def domains(self):
        seen = ({x[n] for x, _ in self.examples} - {MISSING} for n in range(len(self.attributes)))
        return [a.domain(values) for a, values in zip(self.attributes, seen, strict=True)]

    @cached_property
    def instances(self):
        return list(product(*([*domain, MISSING] for domain in self.domains)))

    @property
    def columns(self):
        """Every instance, in the form from which a frame is made."""
        return {a.name: [x[n] for x in self.instances] for n, a in enumerate(self.attributes)}

    def extension(self, covers):
        """The hypothesis that covers the instances of which a function is true."""
        return sum(1 << n for n, instance in enumerate(self.instances) if covers(instance))

    @cached_property
    def language(self):
        """Every hypothesis, each once."""
        factors = [
            [self.extension(lambda x, n=n, s=s: x[n] in s) for s in a.constraints(self.domains[n])]
            for n, a in enumerate(self.attributes)
        ]
        return {0} | {reduce(and_, choice) for choice in product(*factors)}

    def fitting(self, examples):
        """The hypotheses that cover the positives among these examples, and no negative."""
        positives = self.extension(lambda x: (x, True) in examples)
        negatives = self.extension(lambda x: (x, False) in examples)
        return {h for h in self.language if is_within(positives, h) and not h & negatives}

    @cached_property
    def consistent(self):
        return self.fitting(self.examples)

    @property
    def status(self):
        return {0: "collapsed", 1: "converged"}.get(len(self.consistent), "open")

    def vote(self, instance):
        """How many consistent hypotheses cover an instance, and how many there are."""
        place = self.instances.index(instance)
        return sum(h >> place & 1 for h in self.consistent), len(self.consistent)

    def verdict(self, instance):
        yes, everyone = self.vote(instance)
        return "positive" if yes == everyone else "unknown" if yes else "negative"

    def covers(self, hypothesis, instance):
        return bool(hypothesis >> self.instances.index(instance) & 1)

    def wrong(self, hypothesis):
        """The rows of the examples that a hypothesis gets wrong."""
        return [n for n, (x, s) in enumerate(self.examples) if self.covers(hypothesis, x) != s]

    @cached_property
    def _gaps(self):
        places = range(len(self.attributes))
        return [self.extension(lambda x, n=n: x[n] is MISSING) for n in places]

    def constrained(self, hypothesis):
        """The positions that are not `_`, which alone covers a missing value."""
        return [n for n, gaps in enumerate(self._gaps) if not hypothesis & gaps]

    @cached_property
    def _naming_bits(self):
        sizes = (len(a.constraints(d)) for a, d in zip(self.attributes, self.domains, strict=True))
        return [ceil(log2(max(2, size - 1))) for size in sizes]

    def bits(self, hypothesis):
        """A bit for each attribute, and enough more to name each constraint other than `_`."""
        named = sum(self._naming_bits[n] for n in self.constrained(hypothesis))
        return len(self.attributes) + named


def term(instance):
    return f"obj({', '.join('?' if value is MISSING else str(value) for value in instance)})"


def is_within(specific, general):
    return not specific & ~general


def most_specific(hypotheses):
    kept = []
    for h in sorted(hypotheses, key=int.bit_count):
        if not any(is_within(other, h) for other in kept):
            kept.append(h)
    return sorted(kept)


def most_general(hypotheses):
    kept = []
    for h in sorted(hypotheses, key=int.bit_count, reverse=True):
        if not any(is_within(h, other) for other in kept):
            kept.append(h)
    return sorted(kept)


@st.composite
def attributes(draw, name, most_values, kinds=KINDS):
    kind = draw(st.sampled_from(kinds))
    size = draw(st.sampled_from([*range(2, most_values + 1), most_values, 1]))
    add_disjunct = draw(st.sampled_from([False, False, False, True]))
    if kind in ("integer", "real"):
        pool = tuple(range(-1, size - 1)) if kind == "integer" else (-1.5, 0.0, 2.0)[:size]
        return Attribute(name, kind, pool, add_disjunct=add_disjunct)
    pool, links = tuple(f"{name}{n}" for n in range(size)), []
    terms = list(pool)
    for n in range(draw(st.integers(0, 3))):
        children = draw(st.lists(st.sampled_from(terms), min_size=2, max_size=3))
        terms.append(parent := f"{name}_node{n}")
        links += [(child, parent) for child in dict.fromkeys(children)]
    step = draw(st.sampled_from(["is_a", "is_a", "operator"]))
    return Attribute(name, kind, pool, tuple(links), step, add_disjunct)


@st.composite
def problems(draw, kinds=KINDS):
    """Most are labelled by a conjunction, since random labels soon leave no hypothesis."""
    names = draw(st.sampled_from(["ab", "abc", "a"]))
    chosen = tuple(draw(attributes(name, 6 - len(names), kinds)) for name in names)
    cells = [st.sampled_from([*a.pool * 4, MISSING]) for a in chosen]
    instances = draw(st.lists(st.tuples(*cells), min_size=1, max_size=7))
    signs = draw(st.sampled_from(["planted", "planted", "planted", "random", "negative"]))
    if signs == "planted":
        unlabelled = Problem(chosen, tuple((x, False) for x in instances))
        hidden = draw(st.sampled_from(sorted(unlabelled.fitting([(instances[0], True)]))))
        examples = [(x, bool(hidden >> unlabelled.instances.index(x) & 1)) for x in instances]
    else:
        examples = [(x, signs == "random" and draw(st.booleans())) for x in instances]
    return Problem(chosen, tuple(draw(st.permutations(examples))))
