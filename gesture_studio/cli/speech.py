"""`align`."""

import typer

commands = typer.Typer()
