"""The patterns that an induction found for relations."""

import streamlit as st

from patternlearn import Project
from patternlearn.api.alignment import excerpt_of_links
from patternlearn.api.patterns import Item
from patternlearn.api.projects import Step
from patternlearn.api.relations import LinkExample
from patternlearn.ui.align.alignment import show_link_alignment
from patternlearn.ui.align.pattern_table import pattern_table
from patternlearn.ui.common.links import show_link_sentences
from patternlearn.ui.common.markup import line, notice


def _induced(project: Project, aligned: Step) -> list[Item]:
    """An induction records them in the step after that of its spans' patterns."""
    taught = {relation.key for relation in project.relations if relation.taught}
    following = next((step for step in project.steps if step.number > aligned.number), None)
    items = project.candidates(following) if following and following.kind == "link-pattern" else []
    return sorted(
        (item for item in items if item.evidence["relation"] in taught), key=lambda item: -item.evidence["counts"]["p"]
    )


def stored_links(links: list[LinkExample]) -> list[LinkExample]:
    """Storage gives their tuples back as lists."""
    examples = map(LinkExample._make, links)
    return [link._replace(ends=tuple((start, end) for start, end in link.ends)) for link in examples]


def review_link_patterns(project: Project, aligned: Step) -> None:
    if not (items := _induced(project, aligned)):
        notice("info", "No pattern of a relation had enough right links. Annotate more links, and induce again.")
        return
    details = {
        "Confidence": lambda item: item.evidence["precision"],
        "From": lambda item: "alignment" if "aligned_links" in item.evidence else "search",
    }
    if not (item := pattern_table(project, items, "Relation", details)):
        return
    line(f"{item.label}: {item.text}", "strong")
    show_link_sentences(project.text, stored_links(item.evidence["links"]))
    if "aligned_links" not in item.evidence:
        notice("info", "A search over the annotated links found this pattern. To see an alignment, select one from it.")
        return
    st.markdown("**The alignment that it came from.** The pattern above keeps a part of it.")
    excerpt = excerpt_of_links(project.snapshot(), *stored_links(item.evidence["aligned_links"]))
    show_link_alignment(excerpt, project.settings.changed(**aligned.settings), project, "link")
