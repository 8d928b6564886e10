"""The exceptions that collml raises on purpose. The command line prints them as one line."""


class CollmlError(Exception):
    """Something that the user can put right; the message says what."""


class InputError(CollmlError, ValueError):
    """An impossible argument. `index` locates it in the broadcast arrays, if there are any."""

    def __init__(self, message: str, index: tuple[int, ...] | None = None) -> None:
        super().__init__(message)
        self.index = index


class TableError(CollmlError, ValueError):
    """A table is missing, unreadable or unfit for training."""


class BundleError(CollmlError, ValueError):
    """A model bundle is damaged or too new."""


class BuildError(CollmlError):
    """A library could not be built or opened, or disagrees with its model."""
