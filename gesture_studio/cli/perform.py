"""`perform`."""

import typer

commands = typer.Typer()
