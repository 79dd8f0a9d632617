"""Pilot a study over HTTP with made-up raters, who are kept apart from real ones."""

from argparse import ArgumentParser, Namespace

from kinesphere import startup
from kinesphere.commands import Outcome
from kinesphere.progress import bar
from labs.errors import InputError

EXAMPLE = "--study 1 --careless 0.1 --vanishing 0.2"
MOST_AT_ONCE = 1000


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--study", required=True, help="its number, as in its address, or its title")
    add("--raters", type=int, help="how many at most; by default, until the pilot is full")
    add("--careless", type=float, default=0.1, metavar="SHARE", help="who answer at random")
    add("--vanishing", type=float, default=0.1, metavar="SHARE", help="who leave part-way")
    add("--at-once", type=int, default=8, metavar="N")
    add("--seed", type=int, default=0)


def run(options: Namespace) -> Outcome:
    careless, vanishing = options.careless, options.vanishing
    if not (careless >= 0 and vanishing >= 0 and careless + vanishing <= 1):
        raise InputError("--careless and --vanishing are shares, from 0 to 1 together")
    if not 0 < options.at_once <= MOST_AT_ONCE or (
        options.raters is not None and options.raters < 1
    ):
        raise InputError(f"--raters is 1 or more, and --at-once from 1 to {MOST_AT_ONCE}")
    startup.open_database()
    from kinesphere.simulation.crowd import Crowd, simulate
    from kinesphere.supervisor import Supervisor, free_port
    from studies import designing
    from studies.models import Study
    from studies.running import monitor

    studies = Study.objects.defer("design")
    found = [each for each in studies if options.study in (str(each.pk), each.title)]
    if len(found) != 1:
        listed = ", ".join(f"{each.pk} ({each})" for each in found or studies[:10])
        raise InputError(f"name one study by its number; there are: {listed or 'none yet'}")
    pool = designing.pilot_pool(found[0])
    crowd = Crowd(careless, vanishing, options.at_once, options.raters, options.seed)
    with Supervisor() as supervisor, bar("Simulated raters take the study") as progress:
        kinds = simulate(pool, supervisor.start_web(free_port(0)), crowd, progress)
    total, excluded = monitor.progress(pool), monitor.funnel(pool)["Excluded"]
    data = {
        "raters": dict(kinds),
        "excluded": excluded,
        "ratings": total.valid,
        "wanted": total.wanted,
    }
    came = ", ".join(f"{count:,} {kind}" for kind, count in sorted(kinds.items())) or "none"
    valid = f"Valid ratings: {total.valid:,} of {total.wanted:,}."
    return Outcome(data, f"Raters: {came}. Excluded: {excluded:,}. {valid}")
