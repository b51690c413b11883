"""The commands that show the work: solutions, pictures and reports."""

from pathlib import Path
from typing import Any

import click

from conceptlearn.api import KnowledgeBase, load_model
from conceptlearn.api.inputs import is_program
from conceptlearn.api.model import Model
from conceptlearn.cli import options
from conceptlearn.cli.options import examples
from conceptlearn.cli.task import Task, learner_options
from conceptlearn.errors import harmless, without_password
from conceptlearn.files import note_input, write_text
from conceptlearn.knowledge.named_learner import textbook_learner
from conceptlearn.logic.syntax import read_term
from conceptlearn.logic.terms import is_struct, subterms
from conceptlearn.output.documents import FORMS

_OF_EVALUATIONS = ["curve", "confusion", "predicted", "roc", "lift", "calibration"]
PICTURES = ["lattice", "tree", "regions", "dendrogram", "hierarchy", "proof", *_OF_EVALUATIONS]
_LEARNER_FOR = {"dendrogram": "hierarchical", "lattice": "candidate_elimination", "tree": "tree"}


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
    """Print every step, as a textbook would."""
    task = Task(**given)
    base = task.load()
    model = task.learn(base, textbook_learner(base.knowledge))
    print(model.worked(form, mitchell, instance), end="")


@click.command(
    epilog=examples(
        "draw sport.cl -o space.svg",
        "draw iris.csv regions --learner tree -o iris.png",
        "draw family.cl proof --goal 'ancestor(ada, gil)' -o proof.svg",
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
@click.option("--goal", help="For a proof: what to prove. Default: a positive example.")
@options.settings
@options.table
def draw(
    picture: str | None, output: str, x: str | None, y: str | None, goal: str | None, **given: Any
) -> None:
    """Draw a model, its evaluation, a hierarchy or a proof."""
    task = Task(**given)
    if not is_program(task.file):  # A clustering takes no column for a target.
        task.learner = task.learner or _LEARNER_FOR.get(picture or "")
    base = task.load(output)
    chosen = learner_options(task.settings)
    if picture in _OF_EVALUATIONS:
        drawn = base.evaluate(task.learner, curve=picture == "curve", **chosen).draw(picture)
    elif picture == "hierarchy":
        drawn = base.draw(picture)
    elif picture == "proof" or (goal and not picture):
        if task.learner or not (base.knowledge.current or _is_about_background(base, goal)):
            task.learn(base)
        drawn = base.draw("proof", goal)
    else:
        drawn = _model_to_draw(task, base, picture).draw(picture, x, y)
    drawn.save(output)


def _is_about_background(base: KnowledgeBase, goal: str | None) -> bool:
    """Whether the goal calls nothing that would have to be learned first."""
    if goal is None:
        return False
    schema = base.knowledge.schema
    parts = subterms(read_term(goal, base.knowledge.database.operators))
    return not (schema and any(is_struct(part, schema.name, schema.arity) for part in parts))


def _model_to_draw(task: Task, base: KnowledgeBase, picture: str | None) -> Model:
    """The file's own model or learner, unless that has no such picture."""
    suitable = _LEARNER_FOR.get(picture or "")
    if task.learner:
        return task.learn(base)
    is_learned = base.knowledge.current and not task.settings
    model = base.model if is_learned else task.learn(base, suitable)
    if suitable and suitable != model.learned.name and model.learned.model.picture_name != picture:
        return base.learn(suitable, **learner_options(task.settings))
    return model


@click.command(
    epilog=examples("report loans.csv -o loans.html", "report new.csv --model model.cl -o new.html")
)
@options.file
@options.learner
@click.option(
    "--model", "saved", type=click.Path(), metavar="MODEL.cl", help="Try this model on FILE."
)
@click.option("-o", "--output", required=True, type=click.Path(), metavar="REPORT.html")
@options.settings
@options.table
def report(output: str, saved: str | None, **given: Any) -> None:
    """Write one HTML page that tells what a model says, and how well it does."""
    task = Task(**given)
    name = click.format_filename(without_password(task.file).rstrip("/"), shorten=True)
    if saved is None:
        model = task.learn(task.load(output))
        page = model.report(f"{name}: {model.learned.name}")
    elif task.learner or task.settings:
        raise click.UsageError("--model takes a model as it is. Leave --learner and --set out.")
    else:
        title = f"{click.format_filename(saved, shorten=True)} on {name}"
        note_input(Path(saved))
        page = load_model(saved).report(title, task.file, **task.options)
    write_text(Path(output), page)
    click.echo(f"Wrote {harmless(output)}.", err=True)
