"""The optimiser: finds a program's best solution with HiGHS."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any, NamedTuple

from armybuilder.model.report import InputError
from armybuilder.solve.exact import highs_in_browser
from armybuilder.solve.exact.matrix import (
    CUT_SHORT,
    INFEASIBLE,
    OPTIMAL,
    HighsAnswer,
    Matrix,
    matrix_of,
)
from armybuilder.solve.exact.program import Program, Sum
from armybuilder.solve.proposals import Clock, OutOfTimeError

MOST_NODES = 200_000  # of its search tree, which it keeps in memory


class Solution(NamedTuple):
    values: list[int]
    is_proven: bool


def minimise(
    program: Program,
    objective: Sum,
    clock: Clock,
    *,
    roughly: bool = False,
    seed: int | None = None,
) -> Solution | None:
    """None when there is no solution. `roughly` takes the first good one, for a mere tie-break."""
    if not program.propagate():
        return None
    free = [
        v for v, (low, high) in enumerate(zip(program.low, program.high, strict=True)) if low < high
    ]
    if not free:
        return Solution(list(program.low), True)
    if seed is not None:  # which of several best solutions comes out depends on the order
        random.Random(seed).shuffle(free)
    clock.tick()
    options = {
        "output_flag": False,
        "mip_rel_gap": 0.0,
        "time_limit": max(clock.left, 0.01),
        "mip_max_nodes": MOST_NODES,
        **({"mip_max_improving_sols": 2} if roughly else {}),
    }
    status, found = _solved(matrix_of(program, free, objective), options, clock)
    if status in INFEASIBLE:
        return None
    if found is None:
        if status in CUT_SHORT:
            raise OutOfTimeError
        raise InputError.of(f"the solver failed, with HiGHS's status {status}", "solver")
    values = list(program.low)
    for variable, value in zip(free, found, strict=True):
        values[variable] = round(value)
    return Solution(values, status == OPTIMAL)


def _solved(matrix: Matrix, options: Mapping[str, object], clock: Clock) -> HighsAnswer:
    if sys.platform == "emscripten":
        with _between_steps(clock) as must_stop:
            return highs_in_browser.solve(matrix, options, must_stop)
    import highspy

    highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    for name, value in {**options, "threads": 1}.items():
        highs.setOptionValue(name, value)
    highs.passModel(_model(highspy, matrix))
    if clock.is_watched:
        _run_in_thread(highs, clock)
    else:
        with _between_steps(clock) as must_stop:
            highs.cbMipInterrupt.subscribe(lambda event: event.interrupt(must_stop()))
            highs.run()
    is_found = highs.getInfo().primal_solution_status == highspy.kSolutionStatusFeasible
    values = highs.getSolution().col_value if is_found else None
    return HighsAnswer(int(highs.getModelStatus()), values)


@contextmanager
def _between_steps(clock: Clock) -> Iterator[Callable[[], bool]]:
    """Without a thread, progress is shown and a stop is seen only when HiGHS calls back."""
    raised: list[Exception] = []

    def must_stop() -> bool:
        try:
            clock.show()
        except Exception as error:  # It must not pass through HiGHS, so it is raised afterwards.
            raised.append(error)
        return bool(raised) or clock.left < 0

    yield must_stop
    if raised:
        raise raised[0]


def _run_in_thread(highs: Any, clock: Clock) -> None:
    """In a thread of its own, since Python takes no Ctrl-C while HiGHS has the main one."""
    is_done, is_unwanted = Event(), Event()

    def work() -> None:
        try:
            highs.run()
        finally:
            is_done.set()

    highs.cbMipInterrupt.subscribe(lambda e: e.interrupt(is_unwanted.is_set() or clock.left < 0))
    Thread(target=work, daemon=True).start()
    try:
        while not is_done.wait(0.05):
            clock.show()
            if clock.left < -0.5:  # it does not look up while it simplifies the program
                raise OutOfTimeError
    finally:
        is_unwanted.set()
        is_done.wait(0.3)


def _model(highspy: Any, matrix: Matrix) -> Any:
    model = highspy.HighsLp()
    model.num_col_, model.num_row_ = len(matrix.costs), len(matrix.bounds)
    model.col_cost_, model.col_lower_, model.col_upper_ = matrix.costs, matrix.low, matrix.high
    model.integrality_ = [highspy.HighsVarType.kInteger] * len(matrix.costs)
    model.row_lower_, model.row_upper_ = [-highspy.kHighsInf] * len(matrix.bounds), matrix.bounds
    model.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
    model.a_matrix_.start_ = matrix.starts
    model.a_matrix_.index_ = matrix.columns
    model.a_matrix_.value_ = matrix.factors
    return model
