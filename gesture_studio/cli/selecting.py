"""`suggest` and `analyze`."""

import typer

commands = typer.Typer()
