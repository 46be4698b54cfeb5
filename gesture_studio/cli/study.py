"""`merge` and `report`."""

import typer

commands = typer.Typer()
