"""task, decide, block, unblock and next."""

import click

from hotctx import service
from hotctx.events import Field

_text = click.argument("text", nargs=-1, required=True)


def _set(field: Field, words: tuple[str, ...]) -> None:
    click.echo(f"{field.capitalize()}: {service.set_field(service.here(), field, ' '.join(words))}")


@click.command()
@_text
def task(text: tuple[str, ...]) -> None:
    """Say what the current task is.

    This outranks what hotctx makes of the prompts, until work on another subject begins.
    """
    _set("task", text)


@click.command()
@_text
def decide(text: tuple[str, ...]) -> None:
    """Record a decision on the current task."""
    _set("decision", text)


@click.command()
@_text
def block(text: tuple[str, ...]) -> None:
    """Record what is in the way of the current task."""
    _set("blocker", text)


@click.command()
@click.argument("text", nargs=-1)
def unblock(text: tuple[str, ...]) -> None:
    """Close the blockers that hold TEXT, or without it, all of them."""
    for blocker in service.unblock(service.here(), " ".join(text)):
        click.echo(f"Unblocked: {blocker}")


@click.command("next")
@_text
def next_step(text: tuple[str, ...]) -> None:
    """Record the next step of the current task."""
    _set("next", text)
