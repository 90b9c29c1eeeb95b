import json
import os
import time
from typing import Any

import click

from hotctx import __version__, agents, service, tokens
from hotctx.errors import HotctxError
from hotctx.history import recall_count
from hotctx.install import registrations
from hotctx.notes import render
from hotctx.project.identity import Project
from hotctx.store import config
from hotctx.sync.drivers import urls
from hotctx.system import layout, log
from hotctx.text.strings import DAY, ago


@click.command()
@click.option("--json", "as_json", is_flag=True, help="The same, for programs.")
def status(as_json: bool) -> None:
    """Show where the hooks are installed, when they last ran, the snapshot, and recent errors."""
    project = service.here()
    errors = log.recent_errors()
    distill, recalls = None, None
    why_off, snapshot, servers = "its state can't be read", None, []
    try:
        if os.path.isfile(layout.state()):
            raise HotctxError(f"{layout.state()} should be a folder, but is a file: move it away")
        why_off = config.why_off(project, config.load(project)) or ""
        snapshot = _snapshot(project)
        recalls = {"enabled": config.load(project)["recall"], **recall_count.read(project)}
        distill = _distill(config.load(project))
        servers = _server_lines(config.load(project))
    except (HotctxError, OSError) as error:
        errors.append({"time": log.timestamp(time.time()), "where": "status", "message": str(error)})
    runs = log.last_runs()
    latest = {hook: at for at, hook in sorted((at, hook) for hooks in runs.values() for hook, at in hooks.items())}
    report = {
        "version": __version__,
        "project": {"name": project.name, "root": project.root, "id": project.id},
        "enabled": not why_off,
        "installed": registrations.find(project),
        "last_run": {hook: log.timestamp(at) for hook, at in latest.items()},
        "snapshot": snapshot,
        "recalls": recalls,
        "distill": distill,
        "errors": errors,
    }
    click.echo(
        json.dumps(report, ensure_ascii=False, indent=2) if as_json else _as_text(report, why_off, runs, servers)
    )


def _snapshot(project: Project) -> dict[str, Any] | None:
    resume = service.resume(project)
    snapshot = resume.snapshot or service.current(project)
    if snapshot is None:
        return None
    origin = snapshot["origin"]
    seconds = time.time() - origin["at"]
    return {
        "task": snapshot["hot_cache"]["active_task"]["description"],
        "branch": origin["branch"],
        "agent": origin["agent"],
        "timestamp": snapshot["hot_cache"]["timestamp"],
        "age_seconds": max(round(seconds), 0),
        "stale": seconds > DAY,
        "tokens": tokens.count(resume.context or snapshot["body"]),
        "cuts": snapshot["cuts"],
    }


def _distill(settings: dict[str, Any]) -> dict[str, Any]:
    from hotctx.distill import usage

    limit = settings["distill_daily_limit"]
    return {"enabled": settings["distill"], **usage.today(), "limit": limit, "failures": usage.failures()}


def _as_text(report: dict[str, Any], why_off: str, runs: dict[str, dict[str, float]], servers: list[str]) -> str:
    snapshot = report["snapshot"]
    sections = {
        "Project": [f"{report['project']['root']} ({f'off: {why_off}' if why_off else 'on'})"],
        "Installed": [f"{_title(place['agent'])}, {place['scope']}: {place['path']}" for place in report["installed"]]
        or ["nowhere: run `hotctx install`"],
        "Last run": [
            f"{ago(time.time() - at):>8}  {hook}" + (f" ({_title(agent)})" if len(runs) > 1 else "")
            for agent, hooks in runs.items()
            for hook, at in sorted(hooks.items(), key=lambda run: -run[1])
        ]
        or ["no hook has run yet"],
        "Snapshot": _snapshot_lines(snapshot) if snapshot else ["none yet"],
        "Recalls": [_recall_line(report["recalls"])] if report["recalls"] else [],
        "Distill": _distill_lines(report["distill"]) if report["distill"] else [],
        "Servers": servers,
        "Errors": [f"{error['time']} {error['where']}: {error['message']}" for error in report["errors"]] or ["none"],
    }
    rows = [
        f"{'' if index else title:<11}{line}" for title, lines in sections.items() for index, line in enumerate(lines)
    ]
    return "\n".join([f"hotctx {report['version']}", *rows])


def _snapshot_lines(snapshot: dict[str, Any]) -> list[str]:
    stale = " (stale)" if snapshot["stale"] else ""
    return [
        snapshot["task"],
        f"saved {ago(snapshot['age_seconds'])}{stale}, {snapshot['tokens']} of {render.MAX_TOKENS} tokens",
        f"cut to fit: {', '.join(snapshot['cuts'])}" if snapshot["cuts"] else "nothing cut",
    ]


def _recall_line(recalls: dict[str, Any]) -> str:
    counts = f"{recalls['prompts']} at prompts, {recalls['files']} at files, {recalls['questions']} asked for"
    return f"{counts} (`hotctx config recall off` stops them)" if recalls["enabled"] else f"off ({counts})"


def _distill_lines(distill: dict[str, Any]) -> list[str]:
    used = f"{distill['calls']} of {distill['limit']} calls in 24 hours, {distill['tokens']:,} tokens"
    if not distill["enabled"]:
        return ["off: `hotctx config distill on` lets a model write the note", *([used] if distill["calls"] else [])]
    failures = [f"{agents.TITLES.get(agent, agent)}: {cause}" for agent, cause in distill["failures"].items()]
    return [f"on: {used}" + (" (the limit is reached)" if distill["calls"] >= distill["limit"] else ""), *failures]


def _server_lines(settings: dict[str, Any]) -> list[str]:
    """From the settings and the queue. No server is asked."""
    from hotctx.sync import service as team

    names = {"postgres_url": "PostgreSQL", "redis_url": "Redis", "engram_url": "Engram"}
    lines = [f"{name}: {urls.shown(settings[key])}" for key, name in names.items() if settings[key]]
    if settings["postgres_url"] and (waiting := len(team.queued())):
        lines.append(f"changes queued for the next sync: {waiting}")
    return lines


def _title(agent: str) -> str:
    return agents.TITLES.get(agent, agent)
