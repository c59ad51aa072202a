"""The folders depend on each other as the architecture page says, and the manual's links work."""

import collections
import graphlib
import re

import pytest

from harness import SOURCE


def allowed_includes():
    rows = re.findall(
        r"(?m)^\| (`\w+/`.*?) \|.*\|(.*)\|$", (SOURCE / "docs/architecture.md").read_text()
    )
    return {
        folder: set(re.findall(r"`(\w+)/`", includes))
        for folders, includes in rows
        for folder in re.findall(r"`(\w+)/`", folders)
    }


def sources(*folders):
    return [path for folder in folders for path in (SOURCE / folder).rglob("*.[ch]")]


def test_folders_include_only_what_the_architecture_allows():
    allowed = allowed_includes()
    with_code = {path.parent.name for path in SOURCE.glob("*/*.c")} - {"examples", "tests"}
    assert allowed.keys() == with_code | {"config", "python"}
    graphlib.TopologicalSorter(allowed).prepare()
    for folder in allowed:
        reachable, unvisited = {folder}, [folder]
        while unvisited:
            further = allowed[unvisited.pop()] - reachable
            reachable |= further
            unvisited += further
        for path in sources(folder):
            assert set(re.findall(r'#include "(\w+)/', path.read_text())) <= reachable, path


def test_the_reading_side_has_no_circle_of_files():
    needs = collections.defaultdict(set)
    for path in sources("merge/stream", "analysis", "report", "rcprof"):
        module = str(path.relative_to(SOURCE).with_suffix(""))
        needs[module] |= set(re.findall(r'#include "(.*)\.h"', path.read_text())) - {module}
    graphlib.TopologicalSorter(needs).prepare()


@pytest.mark.parametrize("other_system", ["linux", "windows"])
def test_each_struct_tag_has_one_meaning(other_system):
    places = collections.defaultdict(list)
    for path in sources(*allowed_includes()):
        if other_system in path.relative_to(SOURCE).parts:
            continue
        for tag in re.findall(r"\b(?:struct|union|enum) (\w+) \{", path.read_text()):
            places[tag].append(path)
    assert {tag: paths for tag, paths in places.items() if len(paths) > 1} == {}


def test_the_code_of_merge_and_analysis_tells_no_vendor_apart():
    vendor = r'"(?:opencl|hsa|hip|cuda|nvtx|nccl|rccl|sm_|gfx|lib)\w*"|OPENCL|HSA|HIP|CUDA|CUPTI'
    for path in sources("merge", "analysis"):
        code = re.sub(r"(?s)/\*.*?\*/", "", path.read_text())
        assert set(re.findall(vendor, code)) <= {'"library"'}, path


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
