"""A program as the plain numbers that HiGHS takes, and what HiGHS gives back."""

from __future__ import annotations

from itertools import accumulate
from typing import NamedTuple

from armybuilder.solve.exact.program import Program, Sum

# HiGHS's own numbers for how a search has ended. All is bounded here, so 9 means infeasible too.
OPTIMAL, INFEASIBLE, CUT_SHORT = 7, (8, 9), (13, 16, 17)


class Matrix(NamedTuple):
    """Each column is a whole number, and each row a sum that may be at most its bound."""

    costs: list[float]
    low: list[float]
    high: list[float]
    bounds: list[float]
    starts: list[int]  # of each row, in the next two
    columns: list[int]
    factors: list[float]


class HighsAnswer(NamedTuple):
    status: int
    values: list[float] | None  # of the best solution that it found


def matrix_of(program: Program, free: list[int], objective: Sum) -> Matrix:
    """`free` are the variables that become its columns."""
    column = {variable: place for place, variable in enumerate(free)}
    rows, costs = program.open_rows(), objective.scaled().terms
    return Matrix(
        costs=[float(costs.get(variable, 0)) for variable in free],
        low=[float(program.low[variable]) for variable in free],
        high=[float(program.high[variable]) for variable in free],
        bounds=[float(bound) for _, bound in rows],
        starts=list(accumulate((len(terms) for terms, _ in rows), initial=0)),
        columns=[column[variable] for terms, _ in rows for variable, _ in terms],
        factors=[float(factor) for terms, _ in rows for _, factor in terms],
    )
