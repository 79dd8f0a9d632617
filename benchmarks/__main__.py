"""`python -m benchmarks NAME` runs one comparison and prints its figures last, as JSON."""

import argparse
import importlib
import json

MODULES = {
    "read": "reading",
    "import": "importing",
    "render": "rendering",
    "turns": "turns",
    "allocation": "allocation",
    "adaptive": "adaptive",
    "reliability": "reliability",
    "intervals": "intervals",
    "forest": "forest",
    "recognition": "recognition",
    "sequences": "sequences",
    "download": "download",
    "trials": "trials",
    "crowd": "crowd",
    "faults": "faults",
    "backups": "backups",
    "interfaces": "interfaces",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("name", choices=MODULES)
    module = importlib.import_module(f"benchmarks.{MODULES[parser.parse_args().name]}")
    print(json.dumps(module.run()))


if __name__ == "__main__":
    main()
