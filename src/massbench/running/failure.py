"""What a task leaves in place of a result."""


class Failure(str):
    """Why a task gave no result."""

    @property
    def cause(self) -> str:
        """One line for the user."""
        return str(self)
