"""A snapshot's fields as YAML. Persist writes them at every turn, and PyYAML takes long to import."""

from hotctx.model import HotCache

_KEYWORDS = ("y", "n", "yes", "no", "true", "false", "on", "off", "null")


def as_yaml(hot_cache: HotCache | None) -> str:
    return "".join(f"{line}\n" for line in _lines({"hot_cache": hot_cache}))


def _lines(value: object) -> list[str]:
    lines = []
    if value and isinstance(value, dict):
        for key, item in value.items():
            if item and isinstance(item, dict | list):
                lines += [f"{key}:", *(("  " if isinstance(item, dict) else "") + line for line in _lines(item))]
            else:
                lines.append(f"{key}: {_scalar(item)}")
    elif value and isinstance(value, list):
        for first, *rest in map(_lines, value):
            lines += [f"- {first}", *(f"  {line}" for line in rest)]
    return lines or [_scalar(value)]


def _scalar(value: object) -> str:
    if isinstance(value, float) and "." not in repr(value):
        return repr(value).replace("e", ".0e")
    if not isinstance(value, str):
        return "null" if value is None else repr(value).lower()
    if not value.isprintable():
        escaped = (char if char.isprintable() and char not in '"\\' else f"\\U{ord(char):08x}" for char in value)
        return f'"{"".join(escaped)}"'
    is_plain = value[:1].isalpha() and value[-1] not in " :" and ": " not in value and " #" not in value
    return value if is_plain and value.lower() not in _KEYWORDS else "'" + value.replace("'", "''") + "'"
