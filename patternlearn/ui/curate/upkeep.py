"""Getting the next step ready while cards are read, in one thread for each project."""

import threading
from contextlib import suppress
from weakref import ReferenceType, WeakKeyDictionary, ref

from patternlearn import InputError, Project

_SECONDS_FOR_THE_PAGE = 1
_LAST: WeakKeyDictionary[Project, tuple[threading.Thread, int]] = WeakKeyDictionary()
"""Each project's latest thread, and the revision that it was started for."""
_STARTING = threading.Lock()


def keep_up(project: Project) -> None:
    """After each change. Merely opening a project loads its index, and changes nothing unless it is new."""
    revision = project.revision
    with _STARTING:
        earlier, earlier_revision = _LAST.get(project, (None, None))
        if earlier and (earlier.is_alive() or earlier_revision == revision):
            return
        thread = threading.Timer(_SECONDS_FOR_THE_PAGE, _work, [ref(project), earlier is None])
        thread.daemon = True
        _LAST[project] = thread, revision
        thread.start()


def _work(held: ReferenceType[Project], is_cold: bool) -> None:
    """A thread keeps its arguments, and must not keep a closed project in memory."""
    # Whatever is wrong will be reported when the step is taken.
    with suppress(InputError):
        if not (project := held()):
            return
        has_new_weights = (not is_cold or not project.next_undo()) and project.refit()
        if has_new_weights or is_cold:
            project.warm_up()
