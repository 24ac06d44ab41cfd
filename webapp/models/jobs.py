"""The costly steps of a fit, each run when the server has the time and the memory for it."""

from collections.abc import Callable

from webapp import regression
from webapp.models.memo import Memo
from webapp.scheduling import take_turn

Summarised = Memo[regression.Fit]  # the least-squares fit, whose summary every later job reads

# Float64 arrays that are alive at once, as measured: of the summary's size, and of one column's.
SUMMARIES, COLUMNS = 40, 16


def admit(problem: regression.Problem, job: regression.Job) -> None:
    rows, terms = problem.rows, problem.parameters
    memory = 8 * (SUMMARIES * terms * min(rows, terms) + COLUMNS * rows)
    take_turn(regression.work(problem, job), memory)


def derived[*Arguments, Result](
    summarised: Summarised,
    job: regression.Job,
    function: Callable[[regression.Fit, *Arguments], Result],
    *arguments: *Arguments,
) -> Result:
    """As `Memo.derive`, for a job that may have to wait its turn."""

    def compute() -> Result:
        admit(summarised.value.problem, job)
        return function(summarised.value, *arguments)

    return summarised.child((function, *arguments), compute).value
