"""Charts as images, and a comparison as one HTML page that needs no scripts and no network."""

from base64 import b64encode
from collections.abc import Iterator
from html import escape

import pandas as pd
import vl_convert

from patternlearn.studies.charts import Chart, precision_chart, spread_chart
from patternlearn.studies.comparison import Comparison

_WIDTH = 520
_ROWS_SHOWN = 60
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Measures compared</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #1b2733; background: white; margin: 2rem auto; max-width: 78rem; }
body, td, th { padding: 0.2rem 0.7rem; text-align: left; }
table { border-collapse: collapse; display: block; overflow-x: auto; font-size: 13px; white-space: nowrap; }
td, th { border: 0; border-bottom: 1px solid #ddd; }
img { max-width: 100%; vertical-align: top; }
</style>"""


def svg(chart: Chart) -> str:
    return vl_convert.vegalite_to_svg(chart.properties(width=_WIDTH).to_json(), allowed_base_urls=[])


def png(chart: Chart) -> bytes:
    return vl_convert.svg_to_png(svg(chart), scale=2)


def html_report(comparison: Comparison) -> str:
    return "\n".join([_HEAD, *_sections(comparison), "</html>"])


def _sections(comparison: Comparison) -> Iterator[str]:
    yield "<h1>Measures compared</h1>"
    yield _text("p", f"{comparison.method} Terms are judged by {comparison.truth_source}.")
    yield _text("p", comparison.verdict())
    yield _table(comparison.summary())
    if comparison.truth:
        yield _image(spread_chart(comparison, None), "AUC-PR") + _image(
            spread_chart(comparison, None, "precision"), "Precision"
        )
    for label in comparison.labels:
        yield _text("h2", label + ": the first seed sample" * (len(comparison.samples) > 1))
        for against in ("recall", "terms") if comparison.truth else ():
            yield _image(precision_chart(comparison, label, 1, against), f"Precision against {against}")
        yield "<h3>First patterns (★: no other system learned it)</h3>" + _table(comparison.top_patterns(label))
        yield "<h3>The round in which each system learned a pattern</h3>" + _table(comparison.pattern_rounds(label))
        yield "<h3>Terms that only one system found</h3>" + _table(comparison.unique_terms(label))


def _text(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"


def _table(frame: pd.DataFrame) -> str:
    def rows(part: pd.DataFrame) -> str:
        return part.astype(object).fillna("").to_html(index=False, border=0, justify="left")

    if len(frame) <= _ROWS_SHOWN:
        return rows(frame)
    rest = frame[_ROWS_SHOWN:]
    return f"{rows(frame[:_ROWS_SHOWN])}<details><summary>{len(rest):,} more</summary>{rows(rest)}</details>"


def _image(chart: Chart, title: str) -> str:
    return f'<img alt="{title}" src="data:image/svg+xml;base64,{b64encode(svg(chart).encode()).decode()}">'
