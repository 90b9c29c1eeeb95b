"""The history as one HTML file that needs no server and loads nothing."""

import base64
import hashlib
import time
from importlib import resources

import jinja2
from markupsafe import Markup

from hotctx import service
from hotctx.history import page_file
from hotctx.project.identity import Project
from hotctx.service.view import content
from hotctx.service.view.shelf import Briefs


def write(here: Project, output: str | None) -> str:
    """Returns the page's path."""
    for project in Project.all():
        service.catch_up(project)
    return page_file.write(output, lambda: render(*content.gather(here)).encode(errors="replace"))


def render(shown: content.Item, briefs: Briefs, said: content.Said) -> str:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters["digest"] = _digest
    return environment.from_string(_file("page.html")).render(
        content=shown,
        briefs=briefs,
        said=said,
        written=time.strftime("%Y-%m-%d %H:%M"),
        style=Markup(_file("page.css")),
        script=Markup("\n".join(['"use strict";', _file("search.js"), _file("page.js")])),
    )


def _file(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    """By which the page's content security policy allows its own script and style, and no other."""
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
