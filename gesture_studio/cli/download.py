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
    force: Annotated[bool, typer.Option("--force", help="Download it again, to replace a damaged one.")] = False,
) -> None:
    """Download the built-in selector's encoder, unless it is already here."""
    from gesture_studio.selection.builtin import encoder

    if folder:
        encoder.copy_encoder(folder)
    elif encoder.encoder_installed() and not force:
        return
    else:
        notice(f"Downloading the encoder {encoder.NAME} ({encoder.MEGABYTES} MB).")
        with progress_bar("Downloading") as progress:
            encoder.download_encoder(progress, force=force)
    notice("The encoder is installed.")
