"""The folders depend on each other as the architecture page says, and the manual's links work."""

import re

from harness import SOURCE

FORMAT_HEADERS = {"codec.h", "encode.h", "errors.h", "format.h", "records.h"}


def test_folders_include_only_what_the_architecture_allows():
    rows = re.findall(
        r"(?m)^\| (`.*?) \|.*\|(.*)\|$", (SOURCE / "docs/architecture.md").read_text()
    )
    allowed = {
        folder: {folder, *re.findall(r"`(\w+)/`", includes)}
        for folders, includes in rows
        for folder in re.findall(r"`(\w+)/`", folders)
    }
    with_code = {path.parent.name for path in SOURCE.glob("*/*.c")} - {"examples", "tests"}
    assert allowed.keys() == with_code
    for folder, others in allowed.items():
        for path in (SOURCE / folder).rglob("*.[ch]"):
            for other, header in re.findall(r'#include "(\w+)/(.*)"', path.read_text()):
                assert other in others, path
                if folder in ("merge", "report") and other == "recorder":
                    assert header in FORMAT_HEADERS, path


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_every_page_is_in_the_readme():
    manual = sorted(SOURCE.glob("docs/*.md"))
    for page in [*SOURCE.glob("*.md"), *manual]:
        for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / link if link else page
            assert target.exists(), (page, link)
            assert not anchor or anchor in anchors(target), (page, link, anchor)
    readme = (SOURCE / "README.md").read_text()
    assert [page.name for page in manual if f"(docs/{page.name}" not in readme] == []
