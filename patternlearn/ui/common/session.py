"""Which project a visitor has open, and what every page does before it draws."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from urllib.parse import unquote

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from patternlearn import InputError, Project
from patternlearn.api.projects import Cache, Job, is_tagged, user_sources
from patternlearn.ui.common.markup import line, notice
from patternlearn.ui.common.outbox import courier
from patternlearn.ui.hosting.classroom import CLASSROOM_VARIABLE, visitors_shelf
from patternlearn.ui.hosting.login import NAME_HEADER, VISITOR_HEADER
from patternlearn.ui.hosting.shelf import Shelf

START, CURATE, LEXICON, RELATIONS, DOCUMENTS, ALIGN, RESULTS = (
    f"pages/{name}.py" for name in ("start", "curate", "lexicon", "relations", "documents", "align", "results")
)


def visitor_name() -> str:
    return unquote(st.context.headers.get(NAME_HEADER, "")) if get_script_run_ctx(suppress_warning=True) else ""


user_sources.append(visitor_name)
IS_CLASSROOM = CLASSROOM_VARIABLE in os.environ
_PROJECTS_KEPT = 100 if IS_CLASSROOM else 4
_OPEN, _FIRST_PARTS = Cache(), Cache()


def shelf() -> Shelf:
    return visitors_shelf(st.context.headers[VISITOR_HEADER]) if IS_CLASSROOM else Shelf()


def load_project(folder: Path) -> Project:
    return _OPEN.get(Project, folder, kept=_PROJECTS_KEPT)


def close_projects() -> None:
    """Free their memory. Each is opened again when a page asks for it."""
    _OPEN.forget()


def visitors_cache() -> Cache:
    """It goes with the visitor's session, and when they open another project."""
    cache: Cache = st.session_state.setdefault("cache", Cache())
    return cache


def announce(*lines: str) -> None:
    """Say what an action did, at the top of the next page that is drawn."""
    st.session_state["announced"] = lines


def undo(project: Project, target: str | None = None) -> None:
    action = project.undo(target)
    announce(f"Undid {action.summary}." if action else "There is nothing to undo.")


def redo(project: Project) -> None:
    action = project.redo()
    announce(f"Redid {action.summary}." if action else "There is nothing to redo.")


def has_something_to_curate(project: Project) -> bool:
    return bool(project.terms()) or not all(relation.is_built_in for relation in project.relations)


def project_if_open() -> Project | None:
    return current_project() if st.session_state.get("project") else None


def current_project(*, for_learning: bool = True, has_deck: bool = False) -> Project:
    """The open project, ready for use. If there is none, or it is busy, the page says so and stops."""
    if not (name := st.session_state.get("project")):
        st.info("No project is open. Open a sample, or load your own text.", icon=":material/folder_open:")
        st.page_link(START, label="Go to Start", icon=":material/arrow_forward:")
        st.stop()
    project = load_project(shelf().path(name))
    if not has_deck:
        courier(project)
    job = Job(project.folder)
    status = job.status()
    if status.state == "failed":
        notice("error", _without_paths(status.stage))
    if not status.is_active and not (project.is_indexed if for_learning else is_tagged(project.snapshot())):
        if status.state != "idle":
            line(f"{name} is not indexed yet. Its text and seeds are saved, and so is the part that was done.")
            if not st.button("Resume indexing", type="primary"):
                st.stop()
        job.start("prepare")
        st.rerun()
    is_early = status.is_active and has_deck and not project.is_indexed and project.steps
    first: Project | None = _FIRST_PARTS.get(Project.first_part, project, kept=2) if is_early else None
    if first and first.is_indexed:
        _watch_briefly(job)
        return first
    if status.is_active:
        line(name, "heading")
        _watch(job, project, len(project.steps))
        st.stop()
    job.dismiss()
    if _FIRST_PARTS.holds(Project.first_part, project):
        _FIRST_PARTS.forget()
    announced = st.session_state.pop("announced", ())
    # The place is always there, so that the rest of the page is not drawn afresh. The deck's page has its own.
    with nullcontext() if has_deck else st.empty():
        notice("success", *announced)
    return project


def watch_study(job: Job) -> None:
    """Show how a job is going, on a page that stays in use."""
    status = job.status()
    if status.is_active:
        with st.container(border=True):
            _watch(job)
    elif status.state != "idle":
        notice(*(("error", _without_paths(status.stage)) if status.state == "failed" else ("info", "Cancelled.")))
        job.dismiss()


@st.fragment(run_every=0.2)
def _watch(job: Job, project: Project | None = None, steps: int = 0) -> None:
    status = job.status()
    if not status.is_active or (project and not steps and not project.is_indexed and project.steps):
        st.rerun()
    share = status.done / max(status.total, 1)
    st.progress(share, f"{status.stage} …" + (f" {share:.0%}" if status.total > 1 else ""))
    st.caption("This goes on if you reload or close the page.")
    st.button("Cancel", on_click=job.cancel, icon=":material/stop_circle:")


@st.fragment(run_every=2)
def _watch_briefly(job: Job) -> None:
    if not (status := job.status()).is_active:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", key="indexing"):
        about = "These candidates come from the first part of the text. Your decisions carry over."
        st.progress(status.done / max(status.total, 1), f"{about} {status.stage} …")
        st.button("Cancel", on_click=job.cancel, type="tertiary", icon=":material/stop_circle:")


def callback(call: Callable[..., object]) -> Callable[..., None]:
    """A widget's callback must return nothing."""

    def run(*arguments: object) -> None:
        call(*arguments)

    return run


@contextmanager
def errors_shown() -> Iterator[None]:
    """Caught here, so that Streamlit prints no traceback for bad input. A dialog runs apart from its page."""
    try:
        yield
    except InputError as error:
        show_error(error)


def _without_paths(message: str) -> str:
    """A visitor knows a project by its name, and has no use for the server's folders."""
    return message.replace(f"{shelf().folder}{os.sep}", "")


def show_error(error: Exception) -> bool:
    if isinstance(error, InputError):
        notice("error", _without_paths(error.for_pages))
    else:
        notice("error", "Something went wrong. Your saved decisions are safe, and the app's terminal has the details.")
    return True
