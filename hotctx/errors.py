class HotctxError(Exception):
    """A failure whose message is for the user: it names the cause and, where there is one, the cure."""


class NewerFormatError(HotctxError):
    def __init__(self, path: str, version: object) -> None:
        super().__init__(
            f"{path} has format version {version}, from a newer hotctx, and was left alone: upgrade hotctx"
        )
