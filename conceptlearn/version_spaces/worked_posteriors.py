"""Bayes's rule worked out over declared priors: the MAP hypothesis and the Bayes-optimal class."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from conceptlearn.data.table import Table
from conceptlearn.errors import ResourceError
from conceptlearn.logic.printing import show
from conceptlearn.model.blocks import Block, Grid, Heading, Math, Question, Span, paragraph
from conceptlearn.model.learner import Exercise
from conceptlearn.model.model import Model
from conceptlearn.version_spaces.attributes.space import Conjunction
from conceptlearn.version_spaces.model import VersionSpaceModel, as_version_space
from conceptlearn.version_spaces.notation import Line, mitchell_text

MAX_HYPOTHESES = 200
_LIKELIHOOD = Math("P(D|h)", r"P(D \mid h)")
_JOINT = Math("P(D|h) P(h)", r"P(D \mid h) P(h)")
_POSTERIOR = Math("P(h|D)", r"P(h \mid D)")
_PRIOR = Math("P(h)", "P(h)")


def worked_posteriors(model: Model, exercise: Exercise) -> Iterator[Block]:
    """Nothing, unless the model is a version space with declared priors."""
    if not (space := as_version_space(model)) or not space.declared:
        return
    if len(space.declared) > MAX_HYPOTHESES:
        raise ResourceError(
            f"a worked solution is limited to {MAX_HYPOTHESES} priors. Ask posterior(H, P)."
        )

    def text(hypothesis: Conjunction) -> str:
        if exercise.mitchell:
            return mitchell_text(space.attributes, Line("", hypothesis))
        return show(space.attributes.term(hypothesis))

    yield Heading("Posteriors")
    yield paragraph(_LIKELIHOOD, " is 1 if h fits every example, and 0 if not.")
    if not any(space.member_priors.values()):
        yield paragraph("No hypothesis with a prior above 0 fits, so there is no posterior.")
        return
    yield from _bayes_rule(space, text)
    if exercise.instance is not None:
        yield from _bayes_optimal(space.widened(exercise.instance), exercise.instance)


def _bayes_rule(model: VersionSpaceModel, text: Callable[[Conjunction], str]) -> Iterator[Block]:
    names = _names(model)
    rows: list[list[Span]] = [["", "h", _PRIOR, _LIKELIHOOD, _JOINT, _POSTERIOR]]
    for hypothesis, prior in model.declared.items():
        likelihood = int(hypothesis in model.member_priors)
        figures = [float(prior), likelihood, float(likelihood * prior), model.posterior(hypothesis)]
        rows.append([names[hypothesis], text(hypothesis), *map(_number, figures)])
    yield Grid(rows)
    evidence = _sum(list(model.member_priors.values()))
    yield paragraph(f"P(D) = {evidence}. Every other hypothesis has the prior 0.")
    best = model.most_probable()
    tied = [names[h] for h in model.declared_weights.heaviest() if h != best]
    others = {
        name: f"its posterior is only {_number(model.posterior(hypothesis))}"
        for hypothesis, name in names.items()
        if name not in (names[best], *tied)
    }
    yield Question("Which is the MAP hypothesis?", [names[best], *tied], others)
    tie = f" It ties with {', '.join(tied)}, and is no longer to describe." if tied else ""
    yield paragraph(f"The MAP hypothesis is {names[best]}, {text(best)}.{tie}")


def _bayes_optimal(model: VersionSpaceModel, instance: Table) -> Iterator[Block]:
    names = _names(model)
    (point,) = model.attributes.points(instance)
    says = {
        member: "positive" if model.attributes.covers(member, point) else "negative"
        for member in model.member_priors
    }
    yield Heading(f"The Bayes-optimal class of {show(instance.instance(0))}")
    rows = ([names[h], _number(model.posterior(h)), verdict] for h, verdict in says.items())
    yield Grid([["h", _POSTERIOR, "says"], *rows])
    for label in "positive", "negative":
        shares = [model.posterior(h) for h, verdict in says.items() if verdict == label]
        name = Math(f"P({label}|D)", rf"P(\mathrm{{{label}}} \mid D)")
        yield paragraph(name, f" = {_sum(shares)}")
    (answer,) = model.bayes_optimal(instance)
    verdict = (
        "The two classes tie" if answer == "unknown" else f"The Bayes-optimal class is {answer}"
    )
    yield paragraph(f"{verdict}. The MAP hypothesis says {says[model.most_probable()]}.")


def _names(model: VersionSpaceModel) -> dict[Conjunction, str]:
    return {hypothesis: f"h{number}" for number, hypothesis in enumerate(model.declared, 1)}


def _number(value: float | Fraction) -> str:
    return f"{float(value):.4g}"


def _sum(terms: list[float] | list[Fraction]) -> str:
    total = _number(sum(map(float, terms)))
    return f"{' + '.join(map(_number, terms))} = {total}" if len(terms) > 1 else total
