"""One source's rows under the user's names, with each text column converted for its part."""

from __future__ import annotations

from collections.abc import Mapping

from sqlmetrics._engines.base import Engine
from sqlmetrics._errors import Error, listing
from sqlmetrics._files import conversions, currencies, dates, numbers, quoting
from sqlmetrics._files.conversions import Conversion
from sqlmetrics._files.doubts import MISSING, doubts_for
from sqlmetrics._files.layout import key
from sqlmetrics._files.scans import Scan
from sqlmetrics._request.references import Column
from sqlmetrics._request.sources import Files, Reader
from sqlmetrics._request.table import Table

_SAMPLE = 1000
FILLER_ROW = -1  # a blank row or a repeated header


class Reading:
    def __init__(
        self,
        engine: Engine,
        number: int,
        scan: Scan,
        files: Files,
        table: Table,
        roles: Mapping[Column, str],
    ) -> None:
        self._engine, self._number, self.scan, self._files = engine, number, scan, files
        self._names = {
            column: name.strip() or f"unnamed_{i}" for i, (column, name) in enumerate(scan.columns)
        }
        self._drops_fillers = False
        parts = self._match(roles)
        converted = [
            c
            for c in self._names
            if c in scan.undeclared or (c in scan.texts and parts.get(c, "group") != "group")
        ]
        self._conversions = self._sampled(converted, parts, table) if converted else {}
        self._essential = [column for column, role in parts.items() if role in ("class", "number")]

    def source(self) -> Reader:
        columns = []
        for position, (column, name) in enumerate(self._names.items()):
            sql = quoting.name(column)
            if conversion := self._conversions.get(column):
                sql = conversion.sql(sql, conversions.trip(self._number, position, sql))
            columns.append(f"{sql} AS {quoting.name(name)}")
        sql = f"SELECT {', '.join(columns)} FROM {self.scan.sql}{self._without_fillers()}"
        return Reader(sql, self.scan.is_quick, self.scan.hides_nan)

    def revise(self, position: int, value: str) -> None:
        """A value has broken a guess: guess again, or say why it cannot be read."""
        if position == FILLER_ROW:
            self._drops_fillers = True
            return
        column = list(self._names)[position]
        conversion = self._conversions[column]
        if conversion.doubts and conversion.type == "VARCHAR":
            if not conversion.doubts.report(self._names[column], value):
                conversion.doubts = None  # or the same value would stop every try
            return
        before = conversion.sql(column, "")
        conversion.seen.append(value)
        if conversion.decimal is None and numbers.readings(conversion.figure(value)):
            self._settle_decimal(column, conversion, insist=conversion.role == "number")
        if conversion.role == "period" and not conversion.formats:
            self._settle_dates(column, conversion)
        if conversion.sql(column, "") == before:
            if conversion.role in ("number", "period"):
                raise self._unreadable(column, conversion, value)
            conversion.formats = ()
            # Label and prediction are always read alike.
            for other in self._conversions.values():
                other.gave_up |= other.seen is conversion.seen

    def _match(self, roles: Mapping[Column, str]) -> dict[str, str]:
        """Finds the user's columns, whatever their case or spaces, and returns each one's role."""
        keys = [key(name) for name in self._names.values()]
        numbered = {
            column: f"{name} ({position})"
            for position, (column, name) in enumerate(self._names.items(), 1)
            if keys.count(key(name)) > 1
        }
        # The numbers also keep an expression from quietly taking the first of two.
        own = self._names | numbered
        self._names = dict(own)
        parts: dict[str, str] = {}
        for wanted, role in roles.items():
            twins = [
                (column, name)
                for column, name in self.scan.columns
                if key(wanted.name) in (key(name), key(own[column]))
            ]
            exact = [twin for twin in twins if wanted.exact and twin[1] == wanted.name]
            if len(exact or twins) > 1:
                raise Error(
                    f"The columns {listing(name for _, name in twins)} of {self._files!r} all match "
                    f"{wanted.name!r}. Choose one by its place in the header: "
                    f"{' or '.join(repr(own[column]) for column, _ in twins)}."
                )
            for column, _ in exact or twins:
                self._names[column] = wanted.name
                parts.setdefault(column, role)
        used = [key(self._names[column]) for column in parts]
        if clash := next((name for name in used if used.count(name) > 1), None):
            raise Error(
                f"Two columns that differ only in case are both in use: {clash!r}. Name them by "
                f"their places in the header: {listing(numbered.values())}."
            )
        if roles and not parts and any(map(numbers.readings, self.scan.headings.values())):
            raise Error(
                f"There is no column {next(iter(roles)).name!r} in {self._files!r}, whose header is "
                f"{listing(self.scan.headings.values())}. If that is a row of data, name the "
                "columns with names=, or pass header_row=0 and use 'column0', 'column1' and so on."
            )
        return parts

    def _sampled(
        self, columns: list[str], parts: dict[str, str], table: Table
    ) -> dict[str, Conversion]:
        picked = ", ".join(f"CAST({quoting.name(column)} AS VARCHAR)" for column in columns)
        rows = f"{self.scan.sql}{self._without_fillers(exactly=True)}"
        sample = self._engine.rows(f"SELECT {picked} FROM {rows} LIMIT {_SAMPLE}")
        missing = MISSING if self._files.missing is None else ("", *self._files.missing)
        named = [label.text.text for label in table.named_labels]
        found, classes, firsts = {}, [], {}
        for position, column in enumerate(columns):
            values = [row[position] for row in sample if row[position] is not None]
            found[column] = Conversion(parts.get(column, "other"), values, missing)
            if found[column].role == "class":
                classes += values
                firsts[column] = dict.fromkeys(values)
                # A class that the user names is no missing value, even if it is called None.
                absent = tuple(word for word in missing if key(word) not in map(key, named))
                found[column] = Conversion(
                    "class", classes, absent, gave_up=column not in self.scan.undeclared
                )
        self._conversions = found
        for column, conversion in found.items():
            self._settle_decimal(column, conversion, insist=conversion.role == "number")
            if conversion.role == "class" and not table.multiclass:
                conversion.spellings = conversions.usual_spellings(conversion.present, named)
            if conversion.role == "period":
                self._settle_dates(column, conversion)
            elif conversion.role == "other" and conversion.present:
                is_iso = all(
                    dates.candidates(value) == [(dates.ISO,)] for value in conversion.present
                )
                conversion.formats = (dates.ISO,) if is_iso else ()
        doubts = doubts_for(self._files.missing, named, classes, multiclass=table.multiclass)
        for column, distinct in firsts.items():
            found[column].doubts = doubts
            if doubts and found[column].type == "VARCHAR":
                for value in distinct:
                    doubts.report(self._names[column], value)
        return found

    def _settle_decimal(self, column: str, conversion: Conversion, *, insist: bool) -> None:
        figures = {conversion.figure(value): value for value in conversion.present}
        own = numbers.marks_shown(map(conversion.figure, conversion.present))
        if self._files.decimal or own:
            conversion.decimal = self._files.decimal or own[0]
            return
        doubtful = next((v for figure, v in figures.items() if numbers.is_ambiguous(figure)), None)
        if doubtful is None and not insist:
            return
        numeric = (
            c.present for c in self._conversions.values() if all(map(numbers.readings, c.present))
        )
        beside = numbers.marks_shown(value for values in numeric for value in values)
        # Money rarely has three decimals, and is often written in another style than the scores.
        is_money = bool(conversion.currency)
        if len(beside) == 1 and not (is_money and (not doubtful or beside[0] in doubtful)):
            conversion.decimal = beside[0]
        elif doubtful and self.scan.decimal == "." and "." in doubtful and not is_money:
            conversion.decimal = "."
        elif doubtful and insist:
            raise Error(
                f"{doubtful!r} in the column {self._names[column]!r}{self.scan.place_of(column, doubtful)} "
                "could have a decimal mark or a thousands separator. Say which mark is decimal: "
                "decimal='.' or decimal=','."
            )

    def _settle_dates(self, column: str, conversion: Conversion) -> None:
        if self._files.date_format:
            conversion.formats = (self._files.date_format,)
            conversion.stated_format = True
            return
        if not conversion.present:
            return
        first = conversion.present[0]
        options = dates.candidates(first)
        if not options:
            raise self._unreadable(column, conversion, first)
        if len(options) > 1:
            # Any row of the file may show which number is the day.
            a, b = (dates.parsed(quoting.name(column), option) for option in options)
            tests = ["a IS NOT NULL AND b IS NULL", "b IS NOT NULL AND a IS NULL", "a <> b"]
            counts = ", ".join(f"COUNT(*) FILTER ({test})" for test in tests)
            ((only_a, only_b, differ),) = self._engine.rows(
                f"SELECT {counts} FROM (SELECT {a} AS a, {b} AS b FROM {self.scan.sql})"
            )
            if differ and not only_a and not only_b:
                raise Error(
                    f"In the column {self._names[column]!r}, day and month cannot be told apart, as in "
                    f"{first!r}. Pass date_format={options[0][0]!r} or date_format={options[1][0]!r}."
                )
            options = options[::-1] if only_b > only_a else options
        conversion.formats = options[0]

    def _unreadable(self, column: str, conversion: Conversion, value: str) -> Error:
        found = (
            f"The column {self._names[column]!r} holds {value!r}{self.scan.place_of(column, value)}"
        )
        if conversion.role == "period":
            return Error(
                f"{found}, which is not a date like the others. Correct it, or pass date_format=."
            )
        if numbers.readings(conversion.figure(value)):
            if currencies.shown(value) not in (None, conversion.currency):
                return Error(
                    f"{found}, but other rows are in {conversion.currency!r}. Convert the amounts "
                    "to one currency."
                )
            return Error(
                f"{found}, but its decimal mark is {conversion.decimal!r}. Correct it, or pass decimal=."
            )
        return Error(
            f"{found}, which is text, not a number. Correct it or, if it means that there is no "
            f"value, pass missing={value.strip()!r}."
        )

    def _without_fillers(self, *, exactly: bool = False) -> str:
        """Leaves out blank rows, and the headers of files that were joined end to end."""
        if not self.scan.may_have_blank_rows:
            return ""
        headings = self.scan.headings
        essential = [] if exactly else [c for c in self._essential if c in headings]
        # Under a header such as 0,1 or a,b, a row of data may look just like it.
        is_telling = len(headings) > 1 and any(
            len(name) > 1 and not numbers.readings(name) for name in headings.values()
        )
        if self._drops_fillers or not essential:
            kept = f" WHERE trim(concat({', '.join(headings)})) <> ''"
            differs = (
                f"trim(COALESCE({column}, ''), ' \ufeff\"') <> {quoting.string(name)}"
                for column, name in headings.items()
            )
            return f"{kept} AND ({' OR '.join(differs)})" if is_telling else kept
        # Looking at every column is slow, so that waits until those that matter give a reason.
        filled = " OR ".join(f"{column} > ' '" for column in essential)
        # A byte-order mark can spoil only the first heading.
        last = max(essential, key=list(headings).index)
        is_data = f"({filled})"
        if is_telling:
            is_data += f" AND {last} IS DISTINCT FROM {quoting.string(headings[last])}"
        guard = conversions.trip(self._number, FILLER_ROW, f"concat({essential[0]})")
        return f" WHERE CASE WHEN {is_data} THEN true ELSE {guard} END"
