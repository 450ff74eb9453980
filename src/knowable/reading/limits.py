"""How much the reader takes. Each limit lies well above what studies bring."""

MAX_ROWS = 1_000_000_000
MAX_COLUMNS = 10_000
MAX_CATEGORIES = 50_000
MAX_TEXT_BYTES = 100 * 10**9
# A sheet is held in memory whole, so this counts a workbook's bytes once unpacked.
MAX_WORKBOOK_BYTES = 2 * 10**9

BATCH_ROWS = 1_000_000
BATCH_CELLS = 8_000_000


def batch_rows(columns: int) -> int:
    return min(BATCH_ROWS, BATCH_CELLS // max(columns, 1))
