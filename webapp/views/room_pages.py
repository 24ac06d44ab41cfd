"""A room as the teacher's board and as a student's desk."""

from dataclasses import replace
from typing import Any

from flask import render_template

from webapp.analysis.address import Address
from webapp.analysis.fitting import Analysis
from webapp.analysis.guessing import first_guess, require_line
from webapp.analysis.headline import Headline, headline
from webapp.charts.class_lines import lines_so_far, own_line, own_result
from webapp.charts.class_race import outcome
from webapp.charts.class_rows import collection
from webapp.charts.figure import Axis
from webapp.classroom.collecting import Row, as_table, earlier_rows, fit_so_far
from webapp.classroom.guessing import Standing, race, standings
from webapp.messages import Refusal
from webapp.store.rooms import Entry, Room
from webapp.views.context import reach, settings, store
from webapp.views.datasets import analysis_of, cache, link


def line_through(source: str, x: str, y: str) -> Analysis:
    analysis = analysis_of(source, Address([("y", y), ("x", x)]))
    require_line(analysis, "A room")
    return analysis


def fit_link(room: Room, dataset: str | None) -> str | None:
    return dataset and link(dataset, Address([("y", room.y), ("x", room.x)]))


def rows_before(room: Room) -> list[Row]:
    return earlier_rows(_source(room)) if room.source else []


def entry_fields(room: Room) -> dict[str, str]:
    labels = ("Intercept", "Slope") if room.activity == "guess" else (room.x, room.y)
    return dict(zip(("first", "second"), labels, strict=True))


def board(room: Room, partial: bool = False) -> str:
    entries = store().rooms.entries(room.token)
    if room.activity == "collect":
        name, content = "collect", _collection(room, entries)
    elif room.stage == "open":
        lines = [entry.pair for entry in entries]
        name, content = "guess", {"figure": lines_so_far(_source(room), lines)}
    else:
        name, content = "reveal", _outcome(room)
    return render_template(
        f"rooms/{name}.html",
        room=room,
        entries=entries,
        result=fit_link(room, room.result),
        partial=partial,
        reach=reach(),
        port=settings().port,
        **content,
    )


def desk(room: Room, student: str, refusal: Refusal | None = None) -> str:
    entry = store().rooms.entry(room.token, student)
    return render_template(
        f"rooms/desk_{room.activity}.html",
        room=room,
        entry=entry,
        seen=desk_state(room, entry),
        fields=entry_fields(room),
        result=fit_link(room, room.result),
        refusal=refusal,
        **(_own_line(room, entry) if room.activity == "guess" else {}),
    )


def desk_state(room: Room, entry: Entry | None) -> str:
    """All that can change on a desk by someone else's doing."""
    return f"{room.stage}-{entry.number if entry else 0}-{room.result is not None:d}"


def _source(room: Room) -> Analysis:
    assert room.source
    return line_through(room.source, room.x, room.y)


def _headline(analysis: Analysis) -> Headline:
    """Without its notices, whose remedies act on a result page."""
    return replace(headline(analysis), notices=[])


def _standings(room: Room, analysis: Analysis) -> list[Standing]:
    """Worked out once, as every phone asks at the reveal."""
    return analysis.remember(
        ("standings", room.token, room.version),
        lambda: standings(analysis, store().rooms.entries(room.token)),
    )


def _collection(room: Room, entries: list[Entry]) -> dict[str, Any]:
    earlier = rows_before(room)
    rows = [*earlier, *(entry.pair for entry in entries)]
    analysis = fit_so_far(room, as_table(room, rows), cache(), settings().limits)
    return {
        "figure": collection(Axis(room.x), Axis(room.y), rows, len(earlier), analysis),
        "headline": analysis and _headline(analysis),
        "rows_before": len(earlier),
    }


def _outcome(room: Room) -> dict[str, Any]:
    analysis = _source(room)
    ranked = _standings(room, analysis)
    run = race(analysis, ranked)
    lines = {each.number: each.line for each in ranked}
    figures, film = outcome(analysis, lines, run.walk, run.captions)
    return {
        "headline": _headline(analysis),
        "least": analysis.model.rss,
        "standings": ranked,
        "figures": figures,
        "film": film,
        "last": run.captions[-1],
        "source": fit_link(room, room.source),
    }


def _own_line(room: Room, entry: Entry | None) -> dict[str, Any]:
    """Before the reveal a phone gets the points alone: no fit, no score, no link to the data."""
    analysis = _source(room)
    line = entry.pair if entry else first_guess(analysis)
    if room.stage == "open":
        return {"line": line, "figure": own_line(analysis, line)}
    ranked = _standings(room, analysis)
    return {
        "headline": _headline(analysis),
        "least": analysis.model.rss,
        "figure": own_result(analysis, line if entry else None),
        "mine": next((each for each in ranked if entry and each.number == entry.number), None),
        "rivals": len(ranked),
    }
