"""ID3 as questions: at each node, the attribute that it tests or the class of its leaf."""

from collections.abc import Iterator

from conceptlearn.data.table import Array, is_missing
from conceptlearn.knowledge.checking.trees import TIE, Path, TreeChecker
from conceptlearn.knowledge.learned import Learned
from conceptlearn.logic.printing import show
from conceptlearn.model.blocks import Block, Grid, Heading, Question, paragraph
from conceptlearn.model.learner import Exercise
from conceptlearn.trees.learners import scored_nodes

ROWS_SHOWN = 30


def tree_questions(learned: Learned, exercise: Exercise) -> Iterator[Block]:
    problem = learned.state.problem
    checker = TreeChecker(problem)
    for scored in scored_nodes(problem, learned.options, learned.model):
        path, tree = scored.path, scored.tree
        if not len(rows := checker.rows_at(path)):
            continue
        yield Heading(f"At {checker.place(path)}")
        yield _examples(checker, rows)
        if scored.gains:
            answers, others = _at_a_test(checker, path, int(tree.nodes[scored.node]["attribute"]))
        else:
            answers, others = _at_a_leaf(checker, path, int(tree.decisions[scored.node]))
        yield Question("Which attribute is tested, or which class is the leaf?", answers, others)
    yield from exercise.result(learned.model)


def _examples(checker: TreeChecker, rows: Array) -> Block:
    if len(rows) > ROWS_SHOWN:
        return paragraph(f"The examples here are {checker.class_counts(rows)}.")
    table, attributes = checker.table, checker.schema.attributes
    grid = [["example", *(show(a.name) for a in (*attributes, checker.schema.target))]]
    for row in rows.tolist():
        cells = (a.term_of(cell) for a, cell in zip(attributes, table.row(row), strict=True))
        grid.append([str(row + 1), *map(show, cells), show(table.label(row))])
    return Grid(grid)


def _at_a_test(checker: TreeChecker, path: Path, chosen: int) -> tuple[list[str], dict[str, str]]:
    rows = checker.rows_at(path)
    gains, answers, others = checker.gains(rows), [checker.name(chosen)], {}
    for code in checker.schema.target.codes:
        others[checker.class_name(code)] = checker.about_leaf(path, code)[0].text
    for position in range(len(checker.schema.attributes)):
        name = checker.name(position)
        if position not in gains:
            others[name] = f"{name} cannot split these examples."
        elif gains[position] < gains[chosen] - TIE:
            others[name] = (
                f"{name} gains {gains[position]:.4f}, but {answers[0]} gains {gains[chosen]:.4f}."
                + _left_together(checker, rows, position, chosen)
            )
        elif position != chosen:
            answers.append(name)
    return answers, others


def _left_together(checker: TreeChecker, rows: Array, worse: int, better: int) -> str:
    """Two examples of different classes that only the better attribute parts, if there are such."""
    table, attributes = checker.table, checker.schema.attributes
    if not (attributes[worse].is_coded and attributes[better].is_coded):
        return ""
    same, parting, labels = table.columns[worse], table.columns[better], table.labels
    for row in rows[~is_missing(same[rows])][:ROWS_SHOWN].tolist():
        differs = (labels[rows] != labels[row]) & (parting[rows] != parting[row])
        if len(partners := rows[differs & (same[rows] == same[row])]):
            other = int(partners[0])
            return (
                f" Examples {row + 1} ({show(table.label(row))}) and {other + 1}"
                f" ({show(table.label(other))}) have the same {checker.name(worse)},"
                f" and {checker.name(better)} parts them."
            )
    return ""


def _at_a_leaf(checker: TreeChecker, path: Path, chosen: int) -> tuple[list[str], dict[str, str]]:
    answers, others = [checker.class_name(chosen)], {}
    for position in range(len(checker.schema.attributes)):
        for mistake in checker.about_needless_test(path, position):
            others[checker.name(position)] = mistake.text
    for code in checker.schema.target.codes:
        if code == chosen:
            continue
        if wrong := checker.about_leaf(path, code):
            others[checker.class_name(code)] = wrong[0].text
        else:
            answers.append(checker.class_name(code))
    return answers, others
