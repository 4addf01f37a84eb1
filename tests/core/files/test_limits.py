import json

import pytest

from tests.helpers import build_xlsx, build_zip, read_bytes
from wordlab import core

ROW_COUNT = 200_100


def build_raw_workbook(rows, shared_string):
    """Only the parts that the size check reads: the file is refused before it is opened."""
    cells = "".join(f'<row><c r="A{row}" t="s"><v>0</v></c></row>' for row in range(1, rows + 1))
    return build_zip(
        {
            "xl/sharedStrings.xml": f"<sst><si><t>{shared_string}</t></si></sst>",
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
        }
    )


OVERSIZED = {
    "rows.csv": (lambda: "id,text\n" + "1,owl\n" * ROW_COUNT + '"unclosed', "200,000 documents"),
    "rows.jsonl": (lambda: '"owl"\n' * ROW_COUNT + "invalid", "200,000 documents"),
    "rows.json": (lambda: '{"data": [' + '"owl",' * ROW_COUNT + "invalid", "200,000 documents"),
    "rows.xlsx": (lambda: build_raw_workbook(ROW_COUNT, "owl"), "200,000 documents"),
    "strings.xlsx": (lambda: build_raw_workbook(10_000, "owl " * 8000), "200 MB"),
    "stray.xlsx": (lambda: build_xlsx(one=[["text"]], stray="AD1000000"), "AD1000000"),
    "deep.html": (lambda: "<div>owl" * 50_000, "5,000 nested"),
}


@pytest.mark.parametrize("name", OVERSIZED)
def test_limit_applies_before_the_whole_file_is_parsed(name):
    build_content, message = OVERSIZED[name]
    with pytest.raises(core.InputError, match=message):
        read_bytes(name, build_content())


def test_rows_with_their_own_keys_stay_sparse():
    records = [{"text": "owls hunt", f"key{index}": index} for index in range(20_000)]
    assert read_bytes("a.json", json.dumps(records)).metadata.shape == (20_000, 0)
