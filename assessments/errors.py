"""The one error that is the user's to fix."""


class InputError(ValueError):
    """Input that cannot be used. The message is shown to the user as it is."""

    def __init__(self, message: str, command_hint: str = "") -> None:
        """Only the command line adds the hint, so that is where options and commands are named."""
        super().__init__(message)
        self.command_hint = command_hint


class NotConfirmed(InputError):
    """A change would delete judgments, and the user has not agreed to that number."""

    def __init__(self, judgments: int) -> None:
        super().__init__(
            f"Nothing was changed. Judgments that this would delete: {judgments:,}.",
            f"To confirm, add --judgments {judgments}.",
        )
        self.judgments = judgments


class InvalidFields(InputError):
    """What is wrong, by field. Pages show each message beside its field, and the API under `fields`."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(" ".join(f"{field}: {message}" for field, message in problems.items()))
        self.problems = problems


def without_details(error: Exception) -> str:
    """For leads, since an unexpected error's text may hold a path or a secret. The caller logs it."""
    if isinstance(error, InputError):
        return str(error)
    what = error.strerror if isinstance(error, OSError) and error.errno else type(error).__name__
    return f"{what}. An admin can find the details in the log."
