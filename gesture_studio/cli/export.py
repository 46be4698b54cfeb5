"""`export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from gesture_studio.cli.terminal import ProjectPath, progress_bar

commands = typer.Typer()

CharacterName = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="The rig that plays the gestures: paper, stock, bml, greta, or the project's own."
    ),
]


@commands.command()
def export(
    path: ProjectPath,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A folder for BML, and a file for the other formats.")],
    format: Annotated[
        Literal["smartbody", "bml", "greta", "cues", "eaf", "textgrid", "video", "gesture-map"] | None,
        typer.Option(case_sensitive=False, help="By default smartbody, or what --character reads."),
    ] = None,
    character: CharacterName = None,
    transcript: Annotated[str | None, typer.Option(metavar="T", help="Only this one, by id or name.")] = None,
    audio: Annotated[bool, typer.Option("--audio", help="Add each utterance's WAV file.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace files that are in the way.")] = False,
) -> None:
    """Write the accepted gestures for a realizer, a game engine, an annotation tool or a director."""
    from gesture_studio.workflows import exporting
    from gesture_studio.workflows.open_project import OpenProject

    options = exporting.ExportOptions(format, character, transcript, audio, force)
    with OpenProject.open(path) as opened, progress_bar("Exporting") as progress:
        summary = opened.run(lambda job: exporting.export(job, out, options), progress=progress)
    print(*summary.lines(), sep="\n")
    if summary.failures:
        raise typer.Exit(1)
