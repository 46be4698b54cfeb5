"""Opening the window."""

import typer

commands = typer.Typer()
