"""Pruning worked out: each test against the leaf that could replace it, from the bottom up."""

from collections.abc import Iterator

from conceptlearn.data.table import Array, Table
from conceptlearn.logic.printing import show
from conceptlearn.model.blocks import Block, Heading, Question, Verbatim, paragraph
from conceptlearn.model.conditions import simplified
from conceptlearn.model.wording import conditions_text
from conceptlearn.trees.options import Id3Options
from conceptlearn.trees.pruning import COST_TOLERANCE, Costs, compare_subtrees
from conceptlearn.trees.rule_pruning import RulePruner
from conceptlearn.trees.sums import number
from conceptlearn.trees.text import leaf_text, tree_lines
from conceptlearn.trees.tree import Tree, Visit


def worked_pruning(
    tree: Tree, costs: Costs, options: Id3Options, confidence: float
) -> Iterator[Block]:
    yield from _unpruned(tree)
    if not (visits := _splits_bottom_up(tree)):
        yield paragraph("The tree is one leaf, so there is nothing to prune.")
        return
    unit, method = _method(costs, options, confidence)
    yield paragraph(
        f"{method} From the bottom up, a test stays only if it does better than a leaf."
    )
    kept, subtree_costs = compare_subtrees(tree, costs)
    for step, (node, path, _) in enumerate(visits, 1):
        place = conditions_text(tree.schema, path) or "the root"
        name = show(tree.schema.attributes[tree.nodes[node]["attribute"]].name)
        as_leaf, as_subtree = costs.leaf[node], subtree_costs[node]
        terms = [
            (subtree_costs if kept[child] else costs.leaf)[child] for child in _children(tree, node)
        ]
        if costs.split is not None and costs.split[node]:
            terms.append(costs.split[node])
        working = (
            f"{unit}: {' + '.join(number(term).text for term in terms)} ="
            f" {number(as_subtree).text} with the test of {name},"
            f" and {number(as_leaf).text} with a leaf."
        )
        verdict = "Keep the test."
        if not kept[node]:
            verdict = f"Prune it to the leaf {show(tree.outcomes.term_of(tree.decisions[node]))}."
            if as_subtree < as_leaf * (1 - COST_TOLERANCE):
                verdict = f"All its branches decide the same. {verdict}"
        right, wrong = ("no", "yes") if kept[node] else ("yes", "no")
        yield Question(f"Is the test of {name} at {place} pruned?", [right], {wrong: working})
        yield paragraph(f"Step {step}, at {place}. {working} {verdict}")


def worked_rule_pruning(
    tree: Tree, table: Table, weights: Array | None, confidence: float
) -> Iterator[Block]:
    yield from _unpruned(tree)
    yield paragraph(
        "Each leaf becomes a rule. It loses one condition at a time, as long as its pessimistic"
        f" error rate, at confidence {confidence:.3g}, does not rise. The rules are then sorted by"
        " that rate, and those that decide nothing are left out."
    )
    pruner = RulePruner(table, weights, confidence)
    for node, path, empty in tree.walk():
        if empty or tree.nodes[node]["children"]:
            continue
        (before, rate), *steps = pruner.steps(simplified(path), int(tree.decisions[node]))
        conditions = conditions_text(tree.schema, before.conditions) or "true"
        text = f"If {conditions} then {leaf_text(tree, node)}: {number(rate).text}."
        for rule, rate in steps:
            dropped = [test for test in before.conditions if test not in rule.conditions]
            text += f" Drop {conditions_text(tree.schema, dropped)}: {number(rate).text}."
            before = rule
        yield paragraph(text if steps else f"{text} No condition can go.")


def _unpruned(tree: Tree) -> Iterator[Block]:
    yield Heading("Pruning")
    yield paragraph("The tree as it was grown:")
    yield Verbatim(list(tree_lines(tree)))


def _method(costs: Costs, options: Id3Options, confidence: float) -> tuple[str, str]:
    """What the costs are, and how they come about."""
    if options.prune == "reduced_error":
        rows = "the validation table" if options.validation else "the examples that were kept back"
        return "Errors", f"Reduced-error pruning counts the errors on {rows}."
    if costs.must_differ:
        return "Estimated errors", (
            "Error-based pruning takes for each leaf the upper confidence limit on its errors,"
            f" at confidence {confidence:.3g}."
        )
    return "Bits", (
        "Pruning by description length counts the bits of each leaf's labels. The last term of"
        " a sum is the bits that name the test, if it needs any."
    )


def _children(tree: Tree, node: int) -> range:
    record = tree.node(node)
    return range(record.first_child, record.first_child + record.children)


def _splits_bottom_up(tree: Tree) -> list[Visit]:
    splits = (v for v in tree.walk() if not v.empty and tree.nodes[v.node]["children"])
    return sorted(splits, key=lambda visit: -len(visit.path))
