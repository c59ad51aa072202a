"""The records that format 1.1 added, as the collectors write them, and the format's page."""

import re

from harness import SOURCE


def test_the_page_lists_every_record_with_its_fields():
    text = (SOURCE / "format/records.def").read_text().replace("GTAP_HANDLES_IN_RECORD", "8")
    described = {
        (number, name, tuple(re.findall(r'FIELDS?\(\w+, "(\w+)", "[^"]+"(?:, (\d+))?\)', body)))
        for number, name, body in re.findall(r'(?s)\nRECORD\(\w+, (\d+), "(\w+)"(.*?)END\(', text)
    }
    page = (SOURCE / "docs/format.md").read_text()
    listed = {
        (number, name, tuple(re.findall(r"`(\w+)`(?: ×(\d+))?", fields)))  # noqa: RUF001
        for number, name, fields in re.findall(r"(?m)^\| (\d+) \| `(\w+)` \|.*\|(.*)\|$", page)
    }
    assert len(described) == text.count("\nRECORD(")
    assert listed == described
