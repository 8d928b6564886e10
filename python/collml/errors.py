"""The exceptions that collml raises on purpose. The command line prints them as one line."""


class CollmlError(Exception):
    """Something that the user can put right; the message says what."""


class InputError(CollmlError, ValueError):
    """An impossible argument.

    Where they are known, `argument` is its name, `rule` says what it must be, and `index` locates
    it in the broadcast arrays.
    """

    def __init__(
        self,
        message: str,
        index: tuple[int, ...] | None = None,
        *,
        argument: str | None = None,
        rule: str | None = None,
    ) -> None:
        super().__init__(message)
        self.index = index
        self.argument = argument
        self.rule = rule

    @classmethod
    def of(
        cls, argument: str, rule: str, value: object, index: tuple[int, ...] | None = None
    ) -> "InputError":
        """For example, "angle_deg must be from 0 to 90; got 120.0 at index 3"."""
        where = f" at index {', '.join(map(str, index))}" if index else ""
        return cls(f"{argument} {rule}; got {value}{where}", index, argument=argument, rule=rule)


class TableError(CollmlError, ValueError):
    """A table is missing, unreadable or unfit for training."""


class BundleError(CollmlError, ValueError):
    """A model bundle is damaged or too new."""


class BuildError(CollmlError):
    """A library could not be built or opened, or disagrees with its model."""
