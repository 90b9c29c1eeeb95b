"""hotctx's slash commands, as they reach a hook or stand in a transcript."""

PREFIX = "/hotctx:"  # As a plugin's commands are typed.
_NAMES = ("hot", "remember", "forget")


def parse(prompt: str) -> tuple[str, str]:
    """The command's name and its text. Both are empty for any other prompt."""
    word, *text = prompt.split(maxsplit=1) or [""]
    name = word.removeprefix(PREFIX) if word.startswith(PREFIX) else word[1:] if word.startswith("/") else ""
    return (name, "".join(text).strip()) if name in _NAMES else ("", "")
