"""A report as HTML: the body of a console page, or one file that needs nothing else."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from urllib.parse import urlencode

from analysis.reports.model import Figure, Report, Section, Table, shown, slug

MOST_ROWS = 100  # the files hold the rest


@dataclass(frozen=True)
class Page:
    address: Callable[[str], str]  # of one of the report's files
    figure_files: tuple[str, ...] = ("svg", "pdf")
    table_files: tuple[str, ...] = ("csv", "xlsx")
    player: str = ""  # the address that plays a cell's clips

    def sections(self, sections: Iterable[Section]) -> str:
        return "\n".join(map(self.section, sections))

    def section(self, section: Section, figures_first: bool = False) -> str:
        text = "".join(f"<p>{escape(part)}</p>" for part in section.text.split("\n\n") if part)
        figures = "".join(map(self._figure, section.figures))
        figures = figures and f'<div class="figures">{figures}</div>'
        return (
            f'<section class="card findings" id="{slug(section.title)}">'
            f"<h2>{escape(section.title)}</h2>"
            f"{figures + text if figures_first else text + figures}"
            f"{''.join(map(self._table, section.tables))}</section>"
        )

    def _links(self, name: str, suffixes: Iterable[str]) -> str:
        links = (
            f'<a href="{escape(self.address(f"{name}.{suffix}"))}" download="{name}.{suffix}" '
            f'aria-label="{name} as {suffix.upper()}">{suffix.upper()}</a>'
            for suffix in suffixes
        )
        return f'<span class="files">{" ".join(links)}</span>'

    def _figure(self, figure: Figure) -> str:
        source, caption = escape(self.address(f"{figure.name}.svg")), escape(figure.caption)
        cells = self._cells(figure)
        hint = " Choose a cell to play its clips." if cells else ""
        return (
            f'<figure><div class="picture"><img src="{source}" alt="{caption}">{cells}</div>'
            f"<figcaption>{caption}{hint} {self._links(figure.name, self.figure_files)}"
            "</figcaption></figure>"
        )

    def _cells(self, figure: Figure) -> str:
        """Links that lie over the picture's cells."""
        if not (self.player and figure.stimuli and figure.area):
            return ""
        left, top, width, height = (100 * share for share in figure.area)
        wide, tall = width / len(figure.stimuli[0]), height / len(figure.stimuli)
        links = []
        for row, cells in enumerate(figure.stimuli):
            for column in (place for place, clips in enumerate(cells) if clips):
                query = urlencode({"figure": figure.name, "row": row, "column": column})
                links.append(
                    f'<a href="{escape(f"{self.player}?{query}")}">'
                    f"<title>{escape(cell_title(figure, row, column))}</title>"
                    f'<rect x="{left + column * wide:.2f}%" y="{top + row * tall:.2f}%" '
                    f'width="{wide:.2f}%" height="{tall:.2f}%"/></a>'
                )
        return f'<svg class="cells">{"".join(links)}</svg>'

    def _table(self, table: Table) -> str:
        kinds = [' class="number"' if spec else "" for spec in table.formats]
        head = "".join(
            f'<th scope="col"{kind}>{escape(column)}</th>'
            for column, kind in zip(table.columns, kinds, strict=True)
        )
        body = "".join(
            "<tr>"
            + "".join(
                f"<td{kind}>{escape(shown(cell, spec))}</td>"
                for cell, spec, kind in zip(row, table.formats, kinds, strict=True)
            )
            + "</tr>"
            for row in table.rows[:MOST_ROWS]
        )
        note, caption = table.note, escape(table.caption)
        if len(table.rows) > MOST_ROWS:
            note += f" These are the first {MOST_ROWS} of {len(table.rows):,} rows; all are in:"
        return (
            f"<details{' open' * table.unfolded}><summary>{caption}</summary>"
            f'<div class="scroll" tabindex="0" role="group" aria-label="{caption}">'
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
            f'<p class="help">{escape(note)} {self._links(table.name, self.table_files)}</p>'
            "</details>"
        )


def cell_title(figure: Figure, row: int, column: int) -> str:
    data, count = figure.data, len((figure.stimuli or [])[row][column])
    return (
        f"{data.get('truth', 'Intended')} {data['rows'][row]}, {data['given'].lower()} "
        f"{data['columns'][column]}: {count:,} clip{'s' * (count != 1)}"
    )


def contents(sections: list[Section]) -> str:
    if len(sections) < 4:
        return ""
    links = (f'<a href="#{slug(each.title)}">{escape(each.title)}</a>' for each in sections)
    return f'<nav class="contents" aria-label="Contents">{"".join(links)}</nav>'


def provenance(report: Report) -> str:
    given = (
        (key, value) for key, value in report.provenance.items() if value not in ("", [], None)
    )
    facts = (f"{key.replace('_', ' ')}: {value}" for key, value in given)
    return f'<p class="help provenance">{escape(" · ".join(facts))}</p>'


def standalone(report: Report, embedded: Callable[[str], str]) -> str:
    """`embedded` gives a file's content as a data address."""
    style = files(__package__).joinpath("standalone.css").read_text("utf-8")
    notice = report.made_up and f'<p class="notice">{escape(report.made_up)}</p>'
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">"
        f"<title>{escape(report.title)}</title><style>{style}</style></head>\n"
        f"<body><main><h1>{escape(report.title)}</h1>{notice}{contents(report.sections)}\n"
        f"{Page(embedded, (), ('csv',)).sections(report.sections)}\n"
        f"{provenance(report)}</main></body></html>\n"
    )
