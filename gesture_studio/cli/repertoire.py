"""`repertoire`."""

import typer

commands = typer.Typer()
