"""Between a stored lesson and its file."""

from contextlib import ExitStack

from webapp.classroom.lesson_file import LessonFile, SavedTable, Step, write_lesson
from webapp.examples.lessons import BuiltIn
from webapp.messages import RequestError
from webapp.query.address import Address
from webapp.query.spec import tidy
from webapp.settings import MB
from webapp.store.lessons import Lesson
from webapp.tables import Reading, Table, checked_snapshot, read_table
from webapp.views.context import ensure_visitor, settings, store
from webapp.views.datasets import admit_reading, find_dataset, keep_table
from webapp.views.snapshots import keep_snapshot


def file_of(lesson: Lesson) -> bytes:
    tokens = list(dict.fromkeys(step.snapshot for step in lesson.steps))
    datasets, most = [find_dataset(token) for token in tokens], settings().limits.upload_mb
    if (size := sum(each.size for each in datasets) * 4 // 3) > most * MB:  # in base 64
        raise RequestError(
            f"This lesson’s tables come to more than {most:,} MB, so its file could not be "
            "opened again. Remove a step, or share fewer rows.",
            status=413,
        )
    admit_reading(size)
    return write_lesson(
        lesson.title,
        [Step(tokens.index(s.snapshot), s.query, s.title, s.note) for s in lesson.steps],
        [SavedTable(each.name, store().datasets.content(each.token)) for each in datasets],
    )


def keep_lesson(lesson: LessonFile) -> str:
    admit_reading(sum(len(each.snapshot) for each in lesson.tables))
    limits = settings().limits
    tables = [(each.name, checked_snapshot(each.snapshot, limits)) for each in lesson.tables]
    return _keep(lesson.title, lesson.steps, tables)


def keep_built_in(lesson: BuiltIn) -> str:
    examples = {step.data.title: step.data for step in lesson.steps}
    steps = [
        Step(list(examples).index(data.title), str(tidy(Address.parse(query))), title, note)
        for data, query, title, note in lesson.steps
    ]
    limits = settings().limits
    tables = [(e.name, read_table(e.content(), Reading(), limits)) for e in examples.values()]
    return _keep(lesson.title, steps, tables, example=True)


def _keep(
    title: str, steps: list[Step], tables: list[tuple[str, Table]], example: bool = False
) -> str:
    """As this browser's own, all or nothing. Each table becomes a data set with one snapshot."""
    snapshots = []
    with ExitStack() as undo:
        for name, table in tables:
            source = find_dataset(keep_table(table, name, example))
            undo.callback(store().datasets.discard, source.token)
            snapshots.append(keep_snapshot(table, source.name, source).token)
        links = [store().links.add(snapshots[s.table], s.query, s.title, s.note) for s in steps]
        token = store().lessons.add(ensure_visitor(), title)
        store().lessons.rearrange(token, lambda _: [link.token for link in links])
        undo.pop_all()
    return token
