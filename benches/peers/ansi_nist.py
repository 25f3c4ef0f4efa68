"""Read ANSI/NIST transactions with nistitl, an independent parser.

Usage: python benches/peers/ansi_nist.py FILE...

Prints `file,types` with the record types found. A file that nistitl refuses has none.
"""

import csv
import sys
from pathlib import Path

import nistitl


def record_types(path: Path) -> list[int]:
    message = nistitl.Message()
    try:
        message.parse(path.read_bytes())
    except nistitl.NistException as error:
        print(f"{path}: {error}", file=sys.stderr)
        return []
    return [record.type for record in message]


if __name__ == "__main__":
    table = csv.writer(sys.stdout)
    table.writerow(["file", "types"])
    for file in map(Path, sys.argv[1:]):
        table.writerow([file.name, " ".join(map(str, record_types(file)))])
