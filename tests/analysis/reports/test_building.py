import json
import zipfile

import numpy as np

from analysis.reports.building import ARCHIVE, file_names, write_file, write_folder
from analysis.reports.model import Figure, Report, Section, Table


def test_every_file_is_written_and_text_stays_text(tmp_path):
    table = Table(
        "../Words", "<i>", ["Label", "Share"], [["=1+1<script>", np.nan], ["b", 0.5]], ["", ".0%"]
    )
    data = {"labels": ["$a$"], "series": [{"values": np.array([1.0])}], "axis": "x"}
    figures = [Figure("dots", "dots", "One", data), Figure("dots", "dots", "Two", data)]
    report = Report("Title", [Section("A", "Text", figures, [table])], made_up="Made-up data")
    names = write_folder(report, tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == set(file_names(report)) - {ARCHIVE}
    assert (tmp_path / "dots-2.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "words.csv").read_text().splitlines()[1] == "'=1+1<script>,,Made-up data"
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "words.xlsx").read("xl/worksheets/sheet1.xml")
    page = (tmp_path / "report.html").read_text()
    assert ("<script" in page, page.count('src="data:'), "50%" in page) == (False, 2, True)
    assert Report.load(json.loads((tmp_path / "report.json").read_text())).dump() == report.dump()
    write_file(report, ARCHIVE, tmp_path / ARCHIVE, tmp_path)
    assert zipfile.ZipFile(tmp_path / ARCHIVE).namelist() == names
