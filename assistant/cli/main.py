"""The `platewise` command. Each subcommand imports what it needs, so that --help is instant."""

import sys
from typing import Annotated

import typer

from platewise.tools.errors import PlatewiseError

app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)
catalog_app = typer.Typer(help="The food catalog.", no_args_is_help=True)

Port = Annotated[int | None, typer.Option(min=1, max=65535, help="Default: the first free port from 8501.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines, one line for each input.")]


@app.callback(invoke_without_command=True)
def platewise(context: typer.Context, port: Port = None) -> None:
    """Calories, nutrients and advice from a photo of a meal. With no command, opens the app."""
    context.obj = port
    if context.invoked_subcommand is None:
        open_app(context)


@app.command("app")
def open_app(context: typer.Context, port: Port = None) -> None:
    """Open the app in your browser. Only this machine can reach it."""
    from platewise.assistant.ui.launch import launch

    launch(port or context.obj)


@app.command()
def chat(
    as_json: Annotated[
        bool, typer.Option("--json", help='Read {"text", "photo"} lines, and print a turn each.')
    ] = False,
    resume: Annotated[bool, typer.Option("--continue", help="Carry on with the latest conversation.")] = False,
    zero_shot: Annotated[bool, typer.Option("--zero-shot", help="Use the base model, without the adapter.")] = False,
) -> None:
    """Chat in the terminal."""
    from platewise.assistant.cli import chat as terminal

    (terminal.chat_in_json if as_json else terminal.chat)(resume, "none" if zero_shot else None)


@app.command()
def photo(files: Annotated[list[str], typer.Argument(metavar="FILE...")], as_json: Json = False) -> None:
    """Estimate the meal in each photo. Nothing is stored."""
    from platewise import tools
    from platewise.assistant.cli.output import answer_each
    from platewise.assistant.cli.tables import meal_table
    from platewise.tools.photo.images import load_photo

    def estimate(file: str) -> "tools.Meal":
        image = load_photo(file)  # a bad file is refused before any model loads
        return tools.estimate_photo(image)

    answer_each(files, estimate, None if as_json else meal_table)


@app.command()
def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY")],
    limit: Annotated[int, typer.Option(min=1, max=100, help="How many records to show.")] = 10,
    as_json: Json = False,
) -> None:
    """Find foods in the catalog."""
    from platewise import tools
    from platewise.assistant.cli.output import answer_each
    from platewise.assistant.cli.tables import records_table

    answer_each(
        [" ".join(query)], lambda text: {"results": tools.search(text, limit)}, None if as_json else records_table
    )


@catalog_app.command()
def status(as_json: Json = False) -> None:
    """Show what the catalog holds, and where."""
    from platewise.assistant.cli.output import answer_each
    from platewise.assistant.cli.tables import status_table
    from platewise.tools.catalog.search import catalog

    def describe(_: str) -> dict[str, object]:
        counts = catalog().counts()
        return {"records": sum(counts.values()), **counts, "folder": str(catalog().folder)}

    answer_each(["catalog"], describe, None if as_json else status_table)


def _finetune(context: typer.Context) -> None:
    from platewise.assistant.cli.output import progress_bars
    from platewise.finetune.commands import GROUPS

    with progress_bars():
        GROUPS[str(context.info_name)](context.args, prog_name=context.command_path)


app.add_typer(catalog_app, name="catalog")
for _name, _help in {
    "train": "Build the catalog and the dialogues, and train the models.",
    "eval": "Measure the models' accuracy.",
    "bench": "Measure time and memory.",
}.items():
    _passed_on = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command(_name, help=_help, add_help_option=False, context_settings=_passed_on)(_finetune)


def main() -> None:
    try:
        app()
    except PlatewiseError as error:
        from platewise.assistant.cli.output import show_error

        show_error(str(error), as_json="--json" in sys.argv)
        sys.exit(1)
