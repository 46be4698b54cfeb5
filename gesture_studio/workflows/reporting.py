"""The report of a study: as a folder of files, and for the window."""

import json
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from gesture_studio.domain.errors import UserError
from gesture_studio.domain.project import Project
from gesture_studio.domain.study import Study
from gesture_studio.files import explained, write_whole
from gesture_studio.formats.sheet_cells import csv_bytes
from gesture_studio.store.project_file import ProjectFile
from gesture_studio.study.blinding import assignment_of
from gesture_studio.study.charts import drawn
from gesture_studio.study.page import GENERATOR, page, rich_text
from gesture_studio.study.scope import latest_study, scope_of
from gesture_studio.study.sections import Report, report_of
from gesture_studio.study.tables import item_tables, tidy, unsettled
from gesture_studio.study.tally import Tally, figures, tally

PAGE = "report.html"
_SECTIONS = ("category1", "category2", "overall", "alignment", "aligned", "agreement_by_pair", "latency", "rheme")
_SOMETIMES = {f"{name}{suffix}" for name in (*_SECTIONS, "acceptance", "runs") for suffix in (".csv", ".svg")}
"""The files of sections that a report lacks when it has nothing to put in them."""


class ShownReport(NamedTuple):
    rich_text: str
    charts: dict[str, bytes]
    """PNG, by the name that the text gives each."""
    titles: dict[str, str]
    """Of the sections, by their anchors."""


def write_report(
    project: Project, path: Path, out: Path, study_id: str | None = None, *, force: bool = False
) -> Report:
    """Write the report of a study, by default the latest, into a folder. An earlier report there is replaced."""
    counted, report = _report(project, path, study_id)
    charts = {each.table.name: drawn(each.table, each.chart, "svg") for each in report.sections if each.chart}
    tables = [*(section.table for section in report.sections), *item_tables(counted)]
    files = {
        PAGE: page(report, charts, unsettled(counted)).encode(),
        "figures.json": json.dumps(figures(counted), indent=2).encode(),
        **{f"{name}.svg": svg for name, svg in charts.items()},
        **{f"{table.name}.csv": csv_bytes(tidy(table)) for table in tables},
    }
    with explained("write", out):
        if out.exists() and not out.is_dir():
            raise UserError(f"{out} is a file. A report needs a folder.")
        earlier = (out / PAGE).is_file() and GENERATOR.encode() in (out / PAGE).read_bytes()
        if not (earlier or force) and (clash := next((name for name in files if (out / name).exists()), None)):
            raise UserError(f"{out / clash} exists and is not part of an earlier report. Choose another folder.")
        for name, data in files.items():
            write_whole(out / name, data)
        for name in _SOMETIMES - files.keys() if earlier else ():
            (out / name).unlink(missing_ok=True)
    return report


def shown_report(path: Path, study_id: str | None) -> ShownReport:
    """The report for the window. It opens the project itself, so that it can run in a child process."""
    with closing(ProjectFile(path)) as file, closing(file.snapshot()) as project:
        _, report = _report(project, path, study_id)
    charts = {each.table.name: drawn(each.table, each.chart, "png") for each in report.sections if each.chart}
    return ShownReport(rich_text(report), charts, {each.table.name: each.title for each in report.sections})


def _report(project: Project, path: Path, study_id: str | None) -> tuple[Tally, Report]:
    if assignment_of(project):
        raise UserError(f"{path} is an expert's copy, which has no runs. Merge it into its project, and report that.")
    counted = tally(project, scope_of(project, project.get(Study, study_id) if study_id else latest_study(project)))
    return counted, report_of(counted, path.stem)
