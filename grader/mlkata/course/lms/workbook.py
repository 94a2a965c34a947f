"""The sheets of an .xlsx workbook, as the text that their cells show."""

import csv
import io
import re
import warnings
from typing import Any

from mlkata.errors import UserError
from mlkata.submission.files import MAX_FILE_BYTES, open_zip

# Excel keeps 15 digits of a number, and turns the rest into zeros.
_EXACT_BELOW = 10**15


def sheets_as_csv(name: str, data: bytes) -> dict[str, str]:
    """The visible sheets by title."""
    from openpyxl import load_workbook

    with open_zip(io.BytesIO(data), name) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
            raise UserError(f"{name} expands to more than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    texts = {}
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and charts that it leaves out
            book: Any = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # many programs state them wrongly
                text = io.StringIO()
                csv.writer(text).writerows([_shown(cell) for cell in row] for row in sheet.iter_rows())
                texts[sheet.title] = text.getvalue()
    except Exception as error:  # openpyxl has no error type of its own
        raise UserError(f"{name} is a workbook that cannot be read ({error}). Save it as .xlsx or CSV.") from error
    return texts


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        # A format such as 00000 supplies an id's leading zeros.
        width = len(cell.number_format) if re.fullmatch("0+", cell.number_format or "") else 0
        return f"{int(value):0{width}}" if value < _EXACT_BELOW else f"{value:.5E}"
    if getattr(cell, "is_date", False) and "h" not in cell.number_format.lower():
        return str(value).removesuffix(" 00:00:00")  # a day alone is not midnight
    return "" if value is None else str(value)
