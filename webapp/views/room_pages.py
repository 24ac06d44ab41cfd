"""A room as the teacher's board and as a student's desk."""

from typing import Any

from flask import render_template

from webapp.charts.classroom.lines import lines_so_far, own_line, own_result
from webapp.charts.classroom.race import outcome
from webapp.charts.classroom.rows import collection
from webapp.charts.classroom.samples import board_charts, desk_chart
from webapp.classroom.collecting import class_model, class_table, fit_so_far
from webapp.classroom.guessing import Standing, race, standings
from webapp.classroom.rooms import model_of
from webapp.classroom.sampling import class_draws
from webapp.classroom.typed import entry_fields
from webapp.explain.headline import Headline, headline
from webapp.explain.simulation import QUESTIONS, finding, one_draw, verdict, whole_slope
from webapp.messages import RequestError
from webapp.models.fit import Fit, memoised
from webapp.models.prediction import first_guess
from webapp.models.solving import Run, solve
from webapp.query.address import Address
from webapp.store.rooms import Entry, Room
from webapp.views.context import reach, settings, store
from webapp.views.datasets import analysis_of, link

ANSWERED = ("revealed", "closed")


def source_fit(room: Room) -> Fit | None:
    """The fit on the page that the room was opened from; None for a room that began empty."""
    return analysis_of(room.source, model_of(room)).fit if room.source else None


def result_link(room: Room) -> str | None:
    return room.result and link(room.result, class_model(room))


def board(room: Room, refusal: RequestError | None = None, partial: bool = False) -> str:
    source, entries = source_fit(room), store().rooms.entries(room.token)
    if source is None or room.activity == "collect":
        name, content = "collect", _collection(room, source, entries)
    elif room.activity == "sample":
        name, content = "sample", _class_draws(room, source, len(entries))
    elif room.stage in ANSWERED:
        name, content = "reveal", _outcome(room, source)
    else:
        name, content = "guess", {"figure": lines_so_far(source, [each.pair for each in entries])}
    return render_template(
        f"rooms/{name}.html",
        room=room,
        entries=entries,
        refusal=refusal,
        partial=partial,
        reach=reach(),
        port=settings().port,
        **content,
    )


def desk(
    room: Room, student: str, refusal: RequestError | None = None, partial: bool = False
) -> str:
    source, entry = source_fit(room), store().rooms.entry(room.token, student)
    content: dict[str, Any] = {"values": entry and entry.pair}
    if room.stage == "cancelled":
        name = "cancelled"
    elif source is None or room.activity == "collect":
        name, content = "collect", content | {"result": result_link(room)}
    elif room.activity == "sample":
        name, content = "sample", _own_draw(room, source, entry)
    else:
        name, content = "guess", _own_line(room, source, entry)
    return render_template(
        f"rooms/desk_{name}.html",
        room=room,
        entry=entry,
        seen=desk_state(room, entry),
        fields=entry_fields(room, source),
        refusal=refusal,
        partial=partial,
        **content,
    )


def desk_state(room: Room, entry: Entry | None) -> str:
    """All that can change on a desk by someone else's doing."""
    mine = "none" if entry is None else "removed" if entry.removed else "in"
    return f"{room.stage}-{mine}-{room.result is not None:d}"


def _headline(fit: Fit) -> Headline:
    return headline(fit, solve(fit, Run()))


@memoised
def _standings(fit: Fit, room: Room) -> list[Standing]:
    """Worked out once for each version of the room, as every phone asks at the reveal."""
    return standings(fit, store().rooms.entries(room.token))


def _collection(room: Room, source: Fit | None, entries: list[Entry]) -> dict[str, Any]:
    table, earlier = class_table(room, source, entries), len(source.sample.rows) if source else 0
    fit = fit_so_far(room, table, settings().limits)
    kept = [entry.number for entry in entries if not entry.removed]
    return {
        "figure": collection(table, earlier, fit),
        "headline": fit and _headline(fit),
        "fields": entry_fields(room, source),
        "row_numbers": {number: row for row, number in enumerate(kept, earlier + 1)},
        "has_rows": table.rows > 0,
        "result": result_link(room),
    }


def _outcome(room: Room, fit: Fit) -> dict[str, Any]:
    ranked = _standings(fit, room)
    run = race(fit, ranked)
    lines = {each.number: each.line for each in ranked}
    figures, frames = outcome(fit, lines, run.walk, run.captions)
    return {
        "headline": _headline(fit),
        "least": fit.optimum.rss,
        "standings": ranked,
        "figures": figures,
        "frames": frames,
        "last": run.captions[-1],
        "full_analysis": _unhidden(room.back or ""),
    }


def _class_draws(room: Room, fit: Fit, students: int) -> dict[str, Any]:
    simulation, revealed = (
        class_draws(fit, model_of(room), room.token, students),
        room.stage in ANSWERED,
    )
    tally = simulation.tally(students)
    return {
        "asked": QUESTIONS[simulation.plan.scheme],
        "scheme": simulation.plan.scheme,
        "revealed": revealed,
        "figures": board_charts(fit, simulation, students, revealed),
        "answer": whole_slope(simulation),
        "finding": finding(simulation, tally, enough=2) if tally.counted else "",
        "no_slope": students - tally.counted,
        "flagged": [draw + 1 for draw in range(students) if simulation.flagged[draw]],
        "full_analysis": _unhidden(room.back or ""),
    }


def _own_draw(room: Room, fit: Fit, entry: Entry | None) -> dict[str, Any]:
    number, revealed = entry.number if entry else 0, room.stage in ANSWERED
    simulation = class_draws(fit, model_of(room), room.token, number)
    return {
        "asked": QUESTIONS[simulation.plan.scheme],
        "figure": entry and desk_chart(fit, simulation, number - 1, revealed),
        "mine": entry and one_draw(simulation, number - 1),
        "answer": revealed and whole_slope(simulation),
        "verdict": entry and revealed and verdict(simulation, number - 1),
        "is_flagged": entry and revealed and simulation.flagged[number - 1],
    }


def _unhidden(page: str) -> str:
    path, _, query = page.partition("?")
    return f"{path}{Address.parse(query).without('view', 'hide', 'reveal')}"


def _own_line(room: Room, fit: Fit, entry: Entry | None) -> dict[str, Any]:
    """Before the reveal a phone gets the points alone: no fit, no score, no link to the data."""
    line = entry.pair if entry else first_guess(fit)
    if room.stage == "open":
        return {"values": line, "figure": own_line(fit, line)}
    ranked = _standings(fit, room)
    return {
        "headline": _headline(fit),
        "least": fit.optimum.rss,
        "figure": own_result(fit, line if entry else None),
        "mine": next((each for each in ranked if entry and each.number == entry.number), None),
        "rivals": len(ranked),
    }
