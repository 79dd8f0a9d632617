"""Fill the installation that the environment names, and print the ways into it as JSON."""

import argparse
import json

from benchmarks.large import CLIPS, RATINGS, STIMULI
from kinesphere import startup

parser = argparse.ArgumentParser(prog="python -m benchmarks.large", description=__doc__)
for name, default in (("clips", CLIPS), ("stimuli", STIMULI), ("ratings", RATINGS)):
    parser.add_argument(f"--{name}", type=int, default=default)
sizes = vars(parser.parse_args())
startup.open_database()

from benchmarks.large.installation import fill  # noqa: E402

print(json.dumps(fill(**sizes)))
