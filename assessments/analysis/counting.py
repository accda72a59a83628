"""What counts. Queries, SQL, arrays and files all go by these."""

from functools import reduce
from operator import and_, eq
from typing import Any

# A judgment that has a seat is no repeat, and did not come after its seat had gone to someone else.
SEATED = {"attempt": 0, "spare": False}
COUNTED = SEATED | {"evaluator__left_out": False}


def is_seated(attempt: Any, spare: Any) -> Any:
    """Of one judgment, or of arrays."""
    return reduce(and_, map(eq, (attempt, spare), SEATED.values()))


def is_counted(attempt: Any, spare: Any, left_out: Any) -> Any:
    return reduce(and_, map(eq, (attempt, spare, left_out), COUNTED.values()))


def is_late(attempt: Any, spare: Any, left_out: Any) -> Any:
    """It would count, had its seat not gone to someone else."""
    return is_counted(attempt, False, left_out) & (spare == 1)
