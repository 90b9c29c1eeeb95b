import importlib.util

import click

from hotctx.errors import HotctxError


@click.command("mcp")
def serve() -> None:
    """Serve prime, hot, brief, recall, search, why, log, remember and forget over MCP, on stdin and stdout.

    The project is that of the folder in which the client starts it.
    """
    if not (importlib.util.find_spec("mcp") and importlib.util.find_spec("mcp.server.mcpserver")):
        raise HotctxError("this needs version 2 of the MCP SDK: install hotctx with its extra, as 'hotctx[mcp]'")
    from hotctx.cli import mcp_server

    mcp_server.server.run()
