"""The perception report of a sheet of ratings from elsewhere."""

import hashlib
from collections.abc import Callable, Sequence
from importlib.metadata import version

from analysis.perception.sheet import read_ratings
from analysis.reports.model import Report
from analysis.reports.perception import Basis, perception_report


def sheet_report(
    data: bytes,
    name: str,
    scales: Sequence[str],
    reference: str,
    merge: list[list[str]],
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    sheet = read_ratings(data, name, scales)
    basis = Basis(
        sheet.ratings, raters=sheet.raters, remarks=sheet.remarks, reference=reference, merge=merge
    )
    report = perception_report(basis, f"Perception report: {name}", "", progress)
    report.summary["remarks"] = sheet.remarks
    report.provenance |= {"scales": list(scales), "reference": reference, "merge": merge}
    report.provenance |= {
        "inputs": hashlib.sha256(data).hexdigest(),
        "kinesphere": version("kinesphere"),
    }
    return report
