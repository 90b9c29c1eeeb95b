"""The plugin's command while its libraries are missing. It records even then, so it must be able to stop and remove."""

import sys

from hotctx import service
from hotctx.errors import HotctxError
from hotctx.install import purge
from hotctx.install.plugin import command
from hotctx.masking import mask
from hotctx.service import forgetting
from hotctx.store import config
from hotctx.system import layout
from hotctx.text.strings import one_line


def without_libraries(arguments: list[str]) -> None:
    try:
        if _carry_out(arguments):
            return
    except (HotctxError, OSError) as error:
        sys.exit(f"Error: {mask(str(error))}")
    command.without_libraries(arguments)


def _carry_out(arguments: list[str]) -> bool:
    """False for a command that needs the libraries."""
    name, *rest = arguments or [""]
    words, flags = [each for each in rest if each[:1] != "-"], {each for each in rest if each[:1] == "-"}
    if name in ("off", "on") and not rest:
        config.store("enabled", name == "on", project := service.here())
        print(f"hotctx is {name} for {project.name}.")
    elif name == "forget" and flags <= {"--all", "--all-projects"}:
        scope = {"every": "--all" in flags, "everywhere": "--all-projects" in flags}
        for line in forgetting.forget(service.here(), " ".join(words), track=iter, **scope):
            print(*map(one_line, line.split("\n")), sep="\n  ")
    elif name == "clear" and not words and flags <= {"--yes", "-y"}:
        if not flags:
            raise HotctxError("this deletes the project's tasks, history and facts for good: confirm it with --yes")
        forgetting.clear(project := service.here())
        print(f"Cleared {project.name}.")
    elif arguments == ["uninstall", "--purge"]:
        purge.delete(purge.data())
        print(f"Deleted hotctx's data in {layout.state()}. `claude plugin uninstall` removes the plugin.")
    else:
        return False
    return True
