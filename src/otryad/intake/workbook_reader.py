"""A program that turns a workbook on standard input into JSON. `workbooks` runs it, and says why."""

import io
import json
import sys
from contextlib import suppress
from typing import Any

MOST_MEMORY = 1_500_000_000


def sheets(data: bytes, most_cells: int) -> list[dict[str, Any]] | None:
    """The visible sheets, or None if they have too many cells. A date comes as a list that holds its text."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book, found = CalamineWorkbook.from_filelike(io.BytesIO(data)), []
    for about in book.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible or about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name)
        last_row, last_column = sheet.end or (0, 0)
        most_cells -= (last_row + 1) * (last_column + 1)
        if most_cells < 0:
            return None
        rows = sheet.to_python(skip_empty_area=False)
        found.append({"name": about.name, "rows": rows, "merged": sheet.merged_cell_ranges or []})
    return found


if __name__ == "__main__":
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    print(json.dumps(sheets(sys.stdin.buffer.read(), int(sys.argv[1])), default=lambda date: [str(date)]))
