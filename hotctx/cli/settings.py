"""config, off and on."""

import json
import os

import click

from hotctx import service
from hotctx.errors import HotctxError
from hotctx.masking import mask
from hotctx.project.identity import Project
from hotctx.store import config
from hotctx.sync.drivers import urls

_KEYS = sorted(config.DEFAULTS.keys() - {"enabled"})
_MAY_BE_ZERO = ("retention_days", "distill_idle_seconds", "distill_daily_limit")


@click.command("config")
@click.option("--project", "for_project", is_flag=True, help="Set it for this project alone.")
@click.option("--unset", is_flag=True, help="Take KEY's value out again.")
@click.argument("key", required=False, type=click.Choice(_KEYS), metavar="[KEY]")
@click.argument("value", required=False)
def configure(for_project: bool, unset: bool, key: str | None, value: str | None) -> None:
    """List the settings in force here, print one, or set it.

    Switches take `on` or `off`. `exclude` adds a folder, or several with commas between them, and `--unset exclude
    FOLDER` takes one out. A JSON list, or an empty value, replaces them all.
    """
    project = service.here()
    if unset and (key is None or (value is not None and key != "exclude")):
        raise click.UsageError("--unset takes a KEY, and a VALUE only for `exclude`")
    if key in config.FOR_ONE_PROJECT and value is not None and not for_project:
        raise click.UsageError(f"{key} names one project: set it with --project")
    if key and (unset or value is not None):
        parsed = None if value is None else _parse(key, value)
        if key == "exclude" and value is not None:
            parsed = _exclusions(value, project.id if for_project else None, removes=unset)
        _store(key, parsed, project if for_project else None)
        if not for_project and key != "exclude" and config.is_overridden(project, key):
            click.echo(f"This project has its own value: `hotctx config --project --unset {key}` drops it.", err=True)
    settings = config.load(project)
    for folder in config.missing_exclusions(settings) if key in (None, "exclude") else ():
        click.echo(f"Warning: `exclude` names {mask(folder)}, which doesn't exist. Check its spelling.", err=True)
    if key and value is None and not unset:
        click.echo(_spell(key, settings[key]))
    else:
        for name in [key] if key else _KEYS:
            click.echo(f"{name} = {_spell(name, settings[name])}")


@click.command()
def off() -> None:
    """Stop recording and injecting in this project.

    What is stored stays. HOTCTX_DISABLE=1 does the same for one run of `claude`, `gemini`, `codex exec`, `codex
    --no-daemon`, `opencode --standalone` or OpenCode 1. Without those flags, Codex and OpenCode 2 run hooks in a
    background server, which never sees that variable.
    """
    project = service.here()
    _store("enabled", False, project)
    click.echo(f"hotctx is off for {project.name}. `hotctx on` turns it on again.")


@click.command()
def on() -> None:
    """Record and inject in this project again."""
    project = service.here()
    _store("enabled", True, project)
    service.require_on(project)
    click.echo(f"hotctx is on for {project.name}.")


def _store(key: str, value: object, project: Project | None) -> None:
    config.store(key, value, project)
    if key in ("blend", "enabled", "exclude"):
        from hotctx.service import facts

        facts.render_file()


def _parse(key: str, value: str) -> object:
    match config.DEFAULTS[key]:
        case bool():
            try:
                return click.BOOL(value)
            except click.BadParameter:
                raise click.UsageError(f"{key} takes `on` or `off`") from None
        case int():
            return click.IntRange(min=0 if key in _MAY_BE_ZERO else 1)(value)
    return value


def _exclusions(value: str, project_id: str | None, *, removes: bool) -> list[str]:
    """The user's list, or a project's own, after the change."""
    named = [_absolute(folder) for folder in _folders(value) if folder]
    if not removes and (not value or value.startswith("[")):
        return named
    section = config.read().get("projects", {}).get(project_id, {}) if project_id else config.read()
    present = section.get("exclude", [])
    if not isinstance(present, list):
        present = [present]
    present = [_absolute(str(folder)) for folder in present]
    if not removes:
        return list(dict.fromkeys(present + named))
    if absent := [folder for folder in named if folder not in present]:
        raise HotctxError(f"{absent[0]} is not in {'this project' if project_id else 'the user'}'s list `exclude`")
    return [folder for folder in present if folder not in named]


def _absolute(folder: str) -> str:
    return os.path.abspath(os.path.expanduser(folder))


def _folders(value: str) -> list[str]:
    if not value.startswith("["):
        return [value] if os.path.isdir(value) else [folder.strip() for folder in value.split(",")]
    try:
        return [str(folder) for folder in json.loads(value)]
    except ValueError as error:
        raise click.BadParameter(f"not a JSON list: {error}") from None


def _spell(key: str, value: object) -> str:
    if key.endswith("_url"):
        return urls.shown(str(value))
    if isinstance(value, bool):
        return "on" if value else "off"
    return mask(json.dumps(value, ensure_ascii=False) if isinstance(value, list) else str(value))
