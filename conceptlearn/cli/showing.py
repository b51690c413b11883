"""The commands that show the work: solutions, pictures and reports."""

from pathlib import Path
from typing import Any

import click

from conceptlearn.cli import options
from conceptlearn.cli.options import examples
from conceptlearn.cli.task import Task, learner_options
from conceptlearn.data.schema import MISSING
from conceptlearn.errors import harmless, without_password
from conceptlearn.files import write_text
from conceptlearn.knowledge.checking import from_mitchell, is_mitchell
from conceptlearn.logic.printing import show
from conceptlearn.output.documents import FORMS

_OF_EVALUATIONS = ["curve", "confusion", "roc", "lift", "calibration"]
PICTURES = ["lattice", "tree", "regions", "dendrogram", "hierarchy", "proof", *_OF_EVALUATIONS]
_LEARNER_FOR = {"dendrogram": "hierarchical", "lattice": "candidate_elimination"}


@click.command(
    epilog=examples("worked tennis.csv --learner id3 --format latex", "worked sport.cl --mitchell")
)
@options.file
@options.learner
@click.option("--format", "form", type=click.Choice(list(FORMS)), default="text")
@click.option("--mitchell", is_flag=True, help="Write hypotheses as <Sunny, ?, Strong>.")
@click.option("--instance", metavar="TERM", help="Classify this instance at the end.")
@options.settings
@options.table
def worked(form: str, mitchell: bool, instance: str | None, **given: Any) -> None:
    """Print every step, as a textbook would. For version spaces, id3 and naive_bayes."""
    task = Task(**given)
    base = task.load()
    state = base.knowledge.state
    if not task.learner:
        task.learner = "candidate_elimination" if state.problem.is_concept else "id3"
    if instance and is_mitchell(instance):
        instance = show(from_mitchell(instance, state, blank=MISSING))
    print(task.learn(base).worked(form, mitchell, instance), end="")


@click.command(
    epilog=examples(
        "draw sport.cl -o space.svg",
        "draw iris.csv regions --learner tree -o iris.png",
        "draw family.cl proof --learner relational --goal 'ancestor(ada, gil)' -o proof.svg",
    )
)
@options.file
@click.argument("picture", required=False, type=click.Choice(PICTURES))
@click.option(
    "-o", "--output", required=True, type=click.Path(), help="A name that ends in .svg or .png."
)
@options.learner
@click.option("--x", metavar="ATTRIBUTE", help="For regions: the attribute across.")
@click.option("--y", metavar="ATTRIBUTE", help="For regions: the attribute up.")
@click.option("--goal", help="For a proof: what to prove.")
@options.settings
@options.table
def draw(
    picture: str | None, output: str, x: str | None, y: str | None, goal: str | None, **given: Any
) -> None:
    """Draw a model, its evaluation, a hierarchy or a proof."""
    task = Task(**given)
    task.learner = task.learner or _LEARNER_FOR.get(picture or "")
    base = task.load(output)
    chosen = learner_options(task.settings)
    if picture in _OF_EVALUATIONS:
        drawn = base.evaluate(task.learner, curve=picture == "curve", **chosen).draw(picture)
    elif picture in ("hierarchy", "proof"):
        if task.learner:
            task.learn(base)
        drawn = base.draw(picture, goal)
    else:
        if task.learner or not base.knowledge.current:
            task.learn(base, "tree" if picture == "tree" else None)
        drawn = base.model.draw(picture, x, y)
    drawn.save(output)


@click.command(epilog=examples("report loans.csv -o loans.html"))
@options.file
@options.learner
@click.option("-o", "--output", required=True, type=click.Path(), metavar="REPORT.html")
@options.settings
@options.table
def report(output: str, **given: Any) -> None:
    """Write one HTML page. It has the data, the model, its evaluation and pictures."""
    task = Task(**given)
    model = task.learn(task.load(output))
    name = click.format_filename(without_password(task.file).rstrip("/"), shorten=True)
    title = f"{name}: {model.learned.name}"
    write_text(Path(output), model.report(title))
    click.echo(f"Wrote {harmless(output)}.", err=True)
