"""Runs the benchmarks and prints the tables of docs/speed.md. Cells are ms (MB of extra memory)."""

import argparse
from importlib import import_module

import warehouses

PARTS = ["peers", "targets", "methods", "distributions", "costs", "kinds", "scale", "rollups"]
PARTS += ["growth", "first_call"]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"any of {', '.join(PARTS)} (the default), and warehouses"
    )
    parser.add_argument("--rows", type=int, help="default: 10 million; for warehouses, 2 million")
    parser.add_argument("--engines", nargs="+", choices=warehouses.ENGINES, help="for warehouses")
    parser.add_argument(
        "--questions", nargs="+", choices=warehouses.QUESTIONS, help="for warehouses"
    )
    options = parser.parse_args()
    for part in options.parts or PARTS:
        if part == "warehouses":
            warehouses.run(options.rows or warehouses.ROWS, options.engines, options.questions)
        else:
            import_module(part).run(options.rows or 10_000_000)
