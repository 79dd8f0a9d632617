"""Workbooks as spreadsheets save them, from each tab's rows."""

import io
import zipfile
from xml.sax.saxutils import escape

import xlsxwriter


def xlsx(tabs, hidden=()):
    with xlsxwriter.Workbook(saved := io.BytesIO(), {"default_date_format": "dd-mmm"}) as book:
        for name, rows in tabs.items():
            tab = book.add_worksheet(name)
            for line, row in enumerate(rows):
                tab.write_row(line, 0, row)
            if name in hidden:
                tab.hide()
    return saved.getvalue()


def ods(tabs, merged=None, repeated=1):
    """The cell at `merged` spans two rows, and each tab's last row is `repeated`."""

    def cell(text, place):
        if merged and place == (merged[0] + 1, merged[1]):
            return "<table:covered-table-cell/>"
        spans = ' table:number-rows-spanned="2"' * (place == merged)
        inside = f"<text:p>{escape(text)}</text:p>"
        return f'<table:table-cell office:value-type="string"{spans}>{inside}</table:table-cell>'

    body = ""
    for name, rows in tabs.items():
        body += f'<table:table table:name="{name}">'
        for line, row in enumerate(rows):
            times = repeated if line == len(rows) - 1 else 1
            body += f'<table:table-row table:number-rows-repeated="{times}">'
            body += "".join(cell(text, (line, at)) for at, text in enumerate(row))
            body += "</table:table-row>"
        body += "</table:table>"
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f"<office:document-content {spaces}>{body}</office:document-content>"
        )
    return saved.getvalue()
