"""What a task leaves in place of a result."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Failure:
    """Why a task gave no result, in one line for the user."""

    cause: str
