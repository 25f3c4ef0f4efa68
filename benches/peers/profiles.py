"""Hold ANSI/NIST transactions against the field tables of EBTS and of INTERPOL.

Usage: python benches/peers/profiles.py TABLES FILE...

TABLES is a folder with OpenEBTS's `ebts-9.1.txt`, and INTERPOL's `interpol-fields.csv` and
`interpol-codes.csv`. Types 1, 2 and 13 of a search are held against the profile that its header
names, and Type-9 always against INTERPOL's, since EBTS 9.1 is older than EFS. Neither has a COMP,
so its structure is checked. Prints `file,profile,violations`, and names each on standard error.

It shares no code with Ridgeline. It departs from the tables in two places. INTERPOL's caps a
minutia's direction at 180 degrees, where the standard and real files go to 359. EBTS 9.1 lists no
Type-9 for an LFIS, which is where later editions put a mark's region and orientation.
"""

import csv
import hashlib
import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

Rows = list[list[str]]


@dataclass
class Record:
    kind: int
    fields: dict[int, Rows]
    data: bytes

    def first(self, number: int) -> str:
        return self.fields.get(number, [[""]])[0][0]


@dataclass
class Rule:
    """What a table allows in a field, or in one item of it."""

    mandatory: bool = False
    kind: str = "U"
    special: str = ""
    length: tuple[float, float] = (0, math.inf)
    occurs: tuple[float, float] = (0, math.inf)
    codes: set[str] = field(default_factory=set)
    values: str = ""
    pattern: str = ""
    forbidden: str = ""
    is_date: bool = False
    items: list["Rule"] = field(default_factory=list)


Table = dict[tuple[int, int], Rule]


def parse(content: bytes) -> list[Record]:
    records: list[Record] = []
    while content:
        start = re.match(rb"(\d+)\.001:(\d+)\x1d", content)
        if not start or content[int(start[2]) - 1 : int(start[2])] != b"\x1c":
            raise ValueError(f"record {len(records) + 1} does not have its stated length")
        kind, length = int(start[1]), int(start[2])
        text, has_data, data = content[: length - 1].partition(b"\x1d%d.999:" % kind)
        fields: dict[int, Rows] = {}
        for part in text.decode().split("\x1d"):
            tag, value = part.split(":", 1)
            if not tag.startswith(f"{kind}.") or int(tag.split(".")[1]) in fields:
                raise ValueError(f"the tag {tag} is out of place")
            fields[int(tag.split(".")[1])] = [row.split("\x1f") for row in value.split("\x1e")]
        if has_data:
            fields[999] = [["image"]]
        records.append(Record(kind, fields, data))
        content = content[length:]
    return records


def span(low: str, high: str) -> tuple[float, float]:
    return int(low) if low.isdigit() else 0, int(high) if high.isdigit() else math.inf


def ebts_table(text: str, purpose: str) -> Table:
    text = re.sub(r"(?m)^\s*#.*|#periods.*|\\\n", "", text[text.index("\nFIELDS") + 7 :])
    head = r"\s*(?:\[([^\]]*)\])?\s*(\d+)\.(\d+)(\.\.\d+)?:?\s+\S+\s+(\S+)\s+(\S+)\s+(\S+)"
    table: Table = {}
    parent = Rule()
    for entry in re.findall(r'(?:"[^"]*"|[^;"])+', text):
        if not (found := re.match(head, entry)):
            continue
        uses, record, number, item, kind, length, occurs = found.groups()
        said = dict(re.findall(r'(\w+)\s*=\s*"([^"]*)"', entry))
        codes = said.get("mmap", "file:").split("|")
        rule = Rule(
            kind="U" if kind.startswith("B") else kind,
            special=said.get("sca", ""),
            length=span(length.split("-")[0], length.split("-")[-1]),
            occurs=span(occurs.split("-")[0], occurs.split("-")[-1]),
            codes={code.split(":")[0].strip() for code in codes} - {"file"},
            pattern=said.get("regex", ""),
            forbidden=said.get("nregex", ""),
            is_date="date" in said,
        )
        if item:
            rule.mandatory = rule.length[0] > 0
            parent.items.append(rule)
            continue
        parent = rule
        usual, *listed = [use.split() for use in (uses or "O").split(",")]
        own = [use for use in listed if use[:1] == [purpose]]
        if own or not listed:
            rule.mandatory = (own[0][1:] if own else []) == ["M"] or (
                usual == ["M"] and not (own and own[0][1:])
            )
            table[int(record), int(number)] = rule
    return table


def interpol_table(folder: Path, purpose: str) -> Table:
    def rows(name: str) -> list[dict[str, str]]:
        with (folder / name).open(encoding="utf-8-sig", errors="replace", newline="") as file:
            return list(csv.DictReader(file))

    codes: dict[str, set[str]] = {}
    for row in rows("interpol-codes.csv"):
        codes.setdefault(row["CodeTable"], set()).add(row["Code"])
    table: Table = {}
    for row in rows("interpol-fields.csv"):
        name = row["FieldID"].replace("-A_02.007-B", "")
        found = re.fullmatch(r"\[(\d+)\.(\d+)(-[A-Z])?(:T)?\]", name)
        if not found or "t" not in row["TradXML"].lower():
            continue
        is_direction = name == "[09.331-C]"
        conditions = [line.strip() for line in row["DependValueReq"].splitlines()]
        tables = [] if is_direction else row["CodeTable"].split(";")
        rule = Rule(
            mandatory=row["CondCode"].startswith("M") or f"[1/TOT]=”{purpose}”" in conditions,
            kind="U" if row["DataType"] in ("", "B") else row["DataType"],
            special="PRINT" if row["SpecialChar"] == "ALL" else row["SpecialChar"][1:-1],
            length=span(row["MinLength"], row["MaxLength"]),
            occurs=span("", row["MaxOccur"]),
            codes=set().union(*(codes.get(each, set()) for each in tables)),
            values="{0..359}" if is_direction else row["ValueRange"],
            pattern=row["RegExpression"].replace('"', ""),
            is_date=row["Mnemonic"] in ("DAT", "LCD"),
        )
        key = int(found[1]), int(found[2])
        if not found[3]:
            # A field in lower case is the standard's, and not the profile's.
            if "T" in row["TradXML"]:
                table[key] = rule
        elif key in table:
            table[key].items.append(rule)
    return table


def in_range(value: str, values: str) -> bool:
    for part in values.strip("{}").replace('"', "").split(","):
        low, dots, high = part.strip().partition("..")
        is_number = re.fullmatch(r"-?\d+", value)
        if value == low or dots and is_number and int(low) <= int(value) <= int(high):
            return True
    return False


def check_value(value: str, rule: Rule) -> Iterator[str]:
    def allowed(letter: str) -> bool:
        return rule.kind == "U" or (
            " " <= letter <= "~"
            and (
                rule.special == "PRINT"
                or letter in rule.special
                or (letter.isalpha() and "A" in rule.kind)
                or (letter.isdigit() and "N" in rule.kind)
            )
        )

    if not rule.length[0] <= len(value) <= rule.length[1]:
        yield f"has {len(value)} characters"
    if not all(map(allowed, value)):
        yield f"is not of type {rule.kind}"
    if rule.codes and value not in rule.codes:
        yield "is none of its codes"
    if rule.values.startswith("{") and not in_range(value, rule.values):
        yield f"is outside {rule.values}"
    if rule.pattern and not re.fullmatch(rule.pattern, value):
        yield "does not fit its pattern"
    if rule.forbidden and re.fullmatch(rule.forbidden, value):
        yield "holds what is forbidden"
    if rule.is_date:
        try:
            date(int(value[:4]), int(value[4:6]), int(value[6:8]))
        except ValueError:
            yield "is no date"


def check_field(rows: Rows, rule: Rule) -> Iterator[str]:
    if len(rows) > rule.occurs[1]:
        yield f"occurs {len(rows)} times"
    for row in rows:
        items = rule.items or [rule]
        if len(row) > len(items):
            yield f"has {len(row)} items"
        if rule.items and sum(map(len, row)) > rule.length[1]:
            yield "is too long"
        for index, item in enumerate(items):
            value = row[index] if index < len(row) else ""
            if value:
                yield from (f"`{value:.30}` {fault}" for fault in check_value(value, item))
            elif item.mandatory or not rule.items:
                yield f"lacks item {index + 1}"


def check_record(record: Record, table: Table) -> Iterator[str]:
    for (kind, number), rule in table.items():
        if kind == record.kind and rule.mandatory and number not in record.fields:
            yield f"{kind}.{number:03} is missing"
    for number, rows in record.fields.items():
        tag = f"{record.kind}.{number:03}"
        if (record.kind, number) not in table:
            yield f"{tag} is not in the profile"
        elif tag != "1.003":
            yield from (f"{tag} {fault}" for fault in check_field(rows, table[record.kind, number]))


def check_features(record: Record) -> Iterator[str]:
    """What EFS asks of its fields together."""
    if 300 not in record.fields or 302 not in record.fields:
        yield "9.300 and 9.302 are mandatory"
        return
    width, height = map(int, record.fields[300][0][:2])
    for number in (320, 321, 331):
        if any(int(x) > width or int(y) > height for x, y, *_ in record.fields.get(number, [])):
            yield f"9.{number} has a feature outside the region"
    if any(row[3] == "X" and len(row) < 5 for row in record.fields.get(331, [])):
        yield "9.331 has a minutia of unknown type with no radius"
    if (308 in record.fields) != (309 in record.fields):
        yield "9.308 and 9.309 go together"
    elif 308 in record.fields:
        grid, rows = int(record.first(309)), [row[0] for row in record.fields[308]]
        line = f"[0-5]{{{math.ceil(width / grid)}}}"
        if len(rows) != math.ceil(height / grid) or not all(re.fullmatch(line, r) for r in rows):
            yield "9.308 does not cover the region"


def check_structure(records: list[Record]) -> Iterator[str]:
    header = records[0]
    listed = [[int(item) for item in row] for row in header.fields[3]]
    if listed != [[1, len(records) - 1]] + [[r.kind, int(r.first(2))] for r in records[1:]]:
        yield "1.003 does not list the records"
    texts = [item for r in records for rows in r.fields.values() for row in rows for item in row]
    if not all(map(str.isascii, texts)) and 15 not in header.fields:
        yield "text beyond ASCII needs 1.015"
    for record in records:
        if record.kind not in (13, 14, 15):
            continue
        size = int(record.first(6)) * int(record.first(7)) * int(record.first(12)) // 8
        if record.first(11) == "NONE" and size != len(record.data):
            yield f"{record.kind}.999 is not of the stated size"
        if record.first(996) not in ("", hashlib.sha256(record.data).hexdigest()):
            yield f"{record.kind}.996 is not the image's hash"


def check_comparison(records: list[Record]) -> Iterator[str]:
    markups = {int(r.first(2)): r for r in records if r.kind == 9}
    images = sorted(int(r.first(2)) for r in records if r.kind in (13, 14, 15))
    if len(images) != 2 or images != sorted(markups):
        yield "a COMP holds two images, each with its Type-9"
        return
    labels = [[row[0] for row in markups[idc].fields.get(361, [])] for idc in images]
    if sorted(labels[0]) != sorted(labels[1]) or len(set(labels[0])) != len(labels[0]):
        yield "9.361 has a label that makes no pair"
    for idc, other in (images, images[::-1]):
        fields = markups[idc].fields
        if {int(row[0]) for row in fields.get(362, [])} != {other}:
            yield "9.362 does not name the other impression"
        for label, kind, *rest in fields.get(361, []):
            if kind in ("F", "DF") and int(rest[1]) > len(fields.get(int(rest[0]), [])):
                yield f"9.361 {label} names no feature"
            if kind in ("P", "DP") and not (len(rest) >= 4 and rest[2] and rest[3]):
                yield f"9.361 {label} has no place"


def check_counts(records: list[Record], text: str, purpose: str) -> Iterator[str]:
    allowed = re.search(rf'(?m)^\s+{purpose}\s+"[^;]*?(1:1 [^;]*);', text)
    if not allowed:
        yield f"EBTS has no {purpose}"
        return
    groups = {4: "414", 14: "414", 7: "713", 13: "713"}
    counts = Counter(groups.get(record.kind, str(record.kind)) for record in records)
    for kind, limits in (part.split(":") for part in allowed[1].split()):
        low, high = span(limits.split("-")[0], limits.split("-")[-1])
        if not low <= counts.pop(kind, 0) <= high:
            yield f"the number of Type-{kind} records is not {limits}"
    yield from (f"{purpose} has no Type-{kind}" for kind in counts if kind != "9")


def check(folder: Path, path: Path) -> tuple[str, list[str]]:
    records = parse(path.read_bytes())
    purpose, ebts = records[0].first(4), (folder / "ebts-9.1.txt").read_text("utf-8-sig")
    interpol = interpol_table(folder, purpose)
    faults = list(check_structure(records))
    if purpose == "COMP":
        profile, table = "COMP", None
        faults += check_comparison(records)
    elif records[0].first(13) == "INT-I":
        profile, table = "INTERPOL", interpol
        number = records[0].first(9)
        letters = "ZABCDEFGHJKLMNPQRTUVWXY"
        if not number[:14].isdigit() or number[14:] != letters[int(number[:14]) % 23]:
            faults.append("1.009 has the wrong check letter")
    else:
        profile, table = "EBTS", ebts_table(ebts, purpose)
        faults += check_counts(records, ebts, purpose)
    for record in records:
        if record.kind == 9:
            faults += [*check_record(record, interpol), *check_features(record)]
        elif table is not None:
            faults += check_record(record, table)
    return profile, faults


if __name__ == "__main__":
    output = csv.writer(sys.stdout)
    output.writerow(["file", "profile", "violations"])
    for file in map(Path, sys.argv[2:]):
        try:
            profile, violations = check(Path(sys.argv[1]), file)
        except (ValueError, KeyError, IndexError) as error:
            profile, violations = "", [f"cannot be read: {error}"]
        for violation in violations:
            print(f"{file.name}: {violation}", file=sys.stderr)
        output.writerow([file.name, profile, len(violations)])
