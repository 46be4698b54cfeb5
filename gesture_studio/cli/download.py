"""The `download` command."""

from pathlib import Path
from typing import Annotated

import typer

from gesture_studio.cli.terminal import notice, progress_bar

commands = typer.Typer()


@commands.command()
def download(
    folder: Annotated[
        Path | None, typer.Option("--from", metavar="FOLDER", help="Copy it from this folder, with no network.")
    ] = None,
) -> None:
    """Download the built-in selector's encoder, unless it is already here."""
    from gesture_studio.selection.builtin import encoder

    if folder:
        encoder.copy_encoder(folder)
    elif encoder.encoder_installed():
        return
    else:
        notice(f"Downloading the encoder {encoder.NAME} ({encoder.MEGABYTES} MB).")
        with progress_bar("Downloading") as progress:
            encoder.download_encoder(progress)
    notice("The encoder is installed.")
