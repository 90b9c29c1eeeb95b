"""statusline and completion: what a terminal runs."""

import click
from click.shell_completion import get_completion_class


@click.command()
def statusline() -> None:
    """Print the task, its blockers and any trouble in one line that fits the terminal.

    `hotctx install --statusline` has Claude Code show it.
    """
    from hotctx.hook.statusline import main

    main()


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes hotctx's commands and options in a shell.

    For bash or zsh, add `eval "$(hotctx completion bash)"` or the like to its start-up file. For fish, add
    `hotctx completion fish | source`.
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(context.find_root().command, {}, "hotctx", "_HOTCTX_COMPLETE").source())
