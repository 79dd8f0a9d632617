"""Any report's files: one HTML page, JSON, figures as SVG and PDF, tables as CSV and xlsx."""

import base64
import io
import json
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from analysis.reports.model import Report, Table
from analysis.reports.page import standalone
from labs.spreadsheets import write_csv

PAGE, DATA, WORKBOOK, ARCHIVE = "report.html", "report.json", "tables.xlsx", "report.zip"


def file_names(report: Report) -> list[str]:
    return [
        *(PAGE, DATA, WORKBOOK, ARCHIVE),
        *(f"{figure.name}.{suffix}" for figure in report.figures for suffix in ("svg", "pdf")),
        *(f"{table.name}.{suffix}" for table in report.tables for suffix in ("csv", "xlsx")),
    ]


def write_folder(
    report: Report, folder: Path, progress: Callable[[int, int], None] | None = None
) -> list[str]:
    """Every file but the archive of them. Returns their names."""
    from analysis.reports.figures import draw

    folder.mkdir(parents=True, exist_ok=True)
    for done, figure in enumerate(report.figures):
        if progress:
            progress(done, len(report.figures))
        draw(figure, report.made_up, folder / f"{figure.name}.svg", folder / f"{figure.name}.pdf")
    names = [name for name in file_names(report) if name != ARCHIVE]
    for name in names:
        if not name.endswith((".svg", ".pdf")):
            write_file(report, name, folder / name, folder)
    return names


def write_file(report: Report, name: str, out: Path, drawn: Path) -> None:
    """One of `file_names`. `drawn` is a folder that holds the figures as SVG."""
    stem, suffix = name.rsplit(".", 1)
    if name == PAGE:
        page = standalone(report, lambda wanted: _embedded(report, wanted, drawn))
        out.write_text(page, "utf-8")
    elif name == DATA:
        out.write_text(json.dumps(report.dump(), ensure_ascii=False), "utf-8")
    elif name == WORKBOOK:
        _workbook(report.tables, report.made_up, out)
    elif name == ARCHIVE:
        with TemporaryDirectory() as folder, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as box:
            for each in write_folder(report, Path(folder)):
                box.write(Path(folder, each), each)
    elif suffix == "csv":
        out.write_bytes(_csv(_table(report, stem), report.made_up))
    elif suffix == "xlsx":
        _workbook([_table(report, stem)], report.made_up, out)
    else:
        from analysis.reports.figures import draw

        draw(next(each for each in report.figures if each.name == stem), report.made_up, out)


def _table(report: Report, name: str) -> Table:
    return next(table for table in report.tables if table.name == name)


def _embedded(report: Report, name: str, drawn: Path) -> str:
    if name.endswith(".svg"):
        kind, content = "image/svg+xml", (drawn / name).read_bytes()
    else:
        kind, content = "text/csv", _csv(_table(report, name.removesuffix(".csv")), report.made_up)
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _csv(table: Table, made_up: str) -> bytes:
    out, mark = io.StringIO(), [made_up] * bool(made_up)
    write_csv(out, table.columns + ["Made up"] * len(mark), (row + mark for row in table.rows))
    return out.getvalue().encode()


def _number_format(spec: str) -> str:
    if spec.endswith(("%", "f")) and spec[-2:-1].isdigit():
        return f"0.{'0' * int(spec[-2])}".rstrip(".") + "%" * spec.endswith("%")
    return {"p": "0.0000", ",d": "0"}.get(spec, "General")


def _workbook(tables: Sequence[Table], made_up: str, out: Path) -> None:
    """A tab a table. Numbers keep all their digits, and text never becomes a formula or link."""
    from xlsxwriter import Workbook

    with Workbook(out, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True, "text_wrap": True})
        mark = [made_up] * bool(made_up)
        for number, table in enumerate(tables, 1):
            tab = book.add_worksheet(f"{number} {table.name}"[:31])
            tab.freeze_panes(1, 0)
            for place, spec in enumerate(table.formats):
                style = book.add_format({"num_format": _number_format(spec)})
                tab.set_column(place, place, 13 if spec else 22, style)
            for place, heading in enumerate(table.columns + ["Made up"] * len(mark)):
                tab.write_string(0, place, heading, bold)
            for line, row in enumerate(table.rows, 1):
                for place, cell in enumerate(row + mark):
                    if isinstance(cell, str):
                        tab.write_string(line, place, cell)
                    elif isinstance(cell, bool):
                        tab.write_boolean(line, place, cell)
                    elif cell is not None and abs(cell) < float("inf"):
                        tab.write_number(line, place, cell)
