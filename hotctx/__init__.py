"""hotctx. Its Python modules are private; the commands, their JSON and the hook scripts are public."""

__version__ = "0.3.0"
