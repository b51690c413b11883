"""The commands that show the work: solutions, checks, pictures and reports."""

from pathlib import Path
from typing import Any

import click

from conceptlearn import api
from conceptlearn.cli.options import (
    check_output,
    examples,
    file_argument,
    learner_option,
    learner_options,
    learning,
    set_option,
    table_options,
)
from conceptlearn.data.schema import MISSING
from conceptlearn.errors import harmless
from conceptlearn.files import write_text
from conceptlearn.knowledge.checking import from_mitchell, is_mitchell
from conceptlearn.logic.printing import show

WRONG = 1
PICTURES = ["lattice", "tree", "regions", "dendrogram", "hierarchy", "proof", "curve", "confusion"]


@click.command(
    epilog=examples("worked tennis.csv --learner id3 --format latex", "worked sport.cl --mitchell")
)
@file_argument
@learner_option
@click.option(
    "--format", "form", type=click.Choice(["text", "markdown", "latex", "html"]), default="text"
)
@click.option("--mitchell", is_flag=True, help="Write hypotheses as <Sunny, ?, Strong>.")
@click.option("--instance", metavar="TERM", help="Classify this instance at the end.")
@set_option
@table_options
def worked(
    file: str,
    learner: str | None,
    form: str,
    mitchell: bool,
    instance: str | None,
    settings: tuple[str, ...],
    **options: Any,
) -> None:
    """Print every step, as a textbook would. For version spaces, id3 and naive_bayes."""
    base = api.load(file, **options)
    learner = learner or (
        "candidate_elimination" if base.knowledge.state.problem.is_concept else "id3"
    )
    if instance and is_mitchell(instance):
        instance = show(from_mitchell(instance, base.knowledge.state, blank=MISSING))
    print(base.learn(learner, **learner_options(settings)).worked(form, mitchell, instance), end="")


@click.command(
    epilog=examples(
        "check sport.cl '<Sunny, Warm, ?, ?, ?, ?>'",
        "check objects.cl -S 'obj(_, red, ball)' -G 'obj(_, red, _)'",
    )
)
@file_argument
@click.argument("hypothesis", required=False)
@click.option("-S", "specific", multiple=True, metavar="HYPOTHESIS", help="A member of your S.")
@click.option("-G", "general", multiple=True, metavar="HYPOTHESIS", help="A member of your G.")
@table_options
def check(
    file: str,
    hypothesis: str | None,
    specific: tuple[str, ...],
    general: tuple[str, ...],
    **options: Any,
) -> int:
    """Check a hypothesis, or an S and a G, against the examples."""
    if not (hypothesis or specific or general):
        raise click.UsageError("Give a hypothesis, or members of S and G.")
    mistakes = api.load(file, **options).check(hypothesis, specific or None, general or None)
    print("\n".join(mistake.text for mistake in mistakes) or "Right.")
    return WRONG if mistakes else 0


@click.command(
    epilog=examples(
        "draw sport.cl -o space.svg",
        "draw iris.csv regions --learner tree -o iris.png",
        "draw family.cl proof --learner relational --goal 'ancestor(ada, gil)' -o proof.svg",
    )
)
@file_argument
@click.argument("picture", required=False, type=click.Choice(PICTURES))
@click.option(
    "-o", "--output", required=True, type=click.Path(), help="A name that ends in .svg or .png."
)
@learner_option
@click.option("--x", metavar="ATTRIBUTE", help="For regions: the attribute across.")
@click.option("--y", metavar="ATTRIBUTE", help="For regions: the attribute up.")
@click.option("--goal", help="For a proof: what to prove.")
@set_option
@table_options
def draw(
    file: str,
    picture: str | None,
    output: str,
    learner: str | None,
    x: str | None,
    y: str | None,
    goal: str | None,
    settings: tuple[str, ...],
    **options: Any,
) -> None:
    """Draw a model, its evaluation, a hierarchy or a proof."""
    check_output(output, file)
    learner = learner or {"dendrogram": "hierarchical", "lattice": "candidate_elimination"}.get(
        picture or ""
    )
    base, chosen = learning(file, learner, options), learner_options(settings)
    if picture in ("curve", "confusion"):
        base.evaluate(learner, curve=picture == "curve", **chosen).draw(picture).save(output)
        return
    if learner or not (base.knowledge.current or picture in ("hierarchy", "proof")):
        base.learn(learner or ("tree" if picture == "tree" else None), **chosen)
    (
        base.draw(picture, goal)
        if picture in ("hierarchy", "proof")
        else base.model.draw(picture, x, y)
    ).save(output)


@click.command(epilog=examples("report loans.csv -o loans.html"))
@file_argument
@learner_option
@click.option("-o", "--output", required=True, type=click.Path(), metavar="REPORT.html")
@set_option
@table_options
def report(
    file: str, learner: str | None, output: str, settings: tuple[str, ...], **options: Any
) -> None:
    """Write one HTML page. It has the data, the model, its evaluation and pictures."""
    check_output(output, file)
    model = learning(file, learner, options).learn(learner, **learner_options(settings))
    write_text(
        Path(output),
        model.report(f"{click.format_filename(file, shorten=True)}: {model.learned.name}"),
    )
    click.echo(f"Wrote {harmless(output)}.", err=True)
