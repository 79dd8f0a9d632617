"""Score a recogniser on unseen actors, or run another classifier analysis of a corpus."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

from analysis.features.sets import SETS
from analysis.learning.methods import METHODS
from analysis.reports.learning import ANALYSES, GROUPINGS, LABELS, Options
from kinesphere import startup
from kinesphere.commands import Outcome
from kinesphere.commands.stored import named_corpus

EXAMPLE = "--corpus Walks --method forest -o report"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--corpus", required=True, metavar="NAME")
    add("--lab", metavar="NAME", help="needed only where there are several")
    methods = "; ".join(f"{name}: {method.title}" for name, method in METHODS.items())
    add("--method", type=str.lower, choices=METHODS, help=f"{methods} (default: auto)")
    add(
        "--analysis",
        type=str.lower,
        choices=ANALYSES,
        default="recognition",
        metavar="NAME",
        help=f"{', '.join(ANALYSES)} (default: recognition)",
    )
    add("-o", "--output", type=Path, metavar="DIR", help="write the report's files here")
    add("--action", dest="actions", action="append", metavar="NAME", help="use only these clips")
    add(
        "--group",
        dest="action_groups",
        action="append",
        metavar="NAME:A,B",
        help="a group of actions, to analyse together",
    )
    add("--group-by", choices=GROUPINGS, help="what folds keep apart (default: actor, if named)")
    add("--labels", choices=LABELS, help="perceived labels come from a study's raters")
    add("--study", type=int, metavar="ID", help="needed only where there are several")
    add("--features", choices=SETS, help="for the analyses that have no method (default: mlbns)")
    add("--trees", type=int, metavar="N", help="in each forest")
    add("--repeats", type=int, metavar="N", help="shuffles, or seeds")
    add("--seed", type=int, metavar="N")
    add("--thesis", action="store_true", help="select features out of bag, as the thesis does")
    add("--name", help="of the model that --analysis model saves")


def run(options: Namespace) -> Outcome:
    startup.open_database()
    from analysis.classifying.analysing import start
    from analysis.classifying.options import parse_groups
    from analysis.reports.building import PAGE, write_folder
    from analysis.reports.model import Report
    from kinesphere.supervisor import Supervisor

    corpus = named_corpus(options)
    given = {field.name: getattr(options, field.name) for field in fields(Options)}
    given["action_groups"] = parse_groups(options.action_groups or ())
    if options.output:
        options.output.mkdir(parents=True, exist_ok=True)  # fails before the work, not after it
    analysis = start(corpus, options.analysis, **given)
    assert analysis.job
    with Supervisor() as supervisor:
        supervisor.start_local_workers(analysis.job.chain)
        supervisor.wait(analysis.job)
    analysis.refresh_from_db()
    assert analysis.run
    report = Report.load(analysis.run.report)
    data = {**report.summary, "analysis": analysis.kind, "run": analysis.run.pk}
    lines = [report.made_up, report.sections[0].text]
    apart = [each for each in report.sections if each.title in ("Out of bag", "Personal bias")]
    lines += [each.text.split("\n")[0] for each in apart]
    if hasattr(analysis.run, "classifier"):
        data["classifier"] = analysis.run.classifier.pk
    if options.output:
        write_folder(report, options.output)
        data["report"] = str(options.output / PAGE)
    place = data.get("report", "on the corpus's Analyses tab; -o DIR writes it to files")
    return Outcome(data, "\n\n".join(filter(None, [*lines, f"The whole report: {place}"])))
