"""%%gputap in a real Jupyter kernel, and its output in a real browser."""

import json
from pathlib import Path

import pytest

from block_harness import variables
from browser import chromium
from harness import VENV_PYTHON, execute

pytestmark = pytest.mark.uninstrumented

RUNNER = """
import json, sys, nbclient, nbformat.v4 as v4
notebook = v4.new_notebook(cells=[v4.new_code_cell(text) for text in json.load(sys.stdin)])
nbclient.NotebookClient(notebook, allow_errors=True).execute()
print(json.dumps([cell.outputs for cell in notebook.cells]))
"""

SET_UP = """\
import gputap
import numpy, pyopencl, pyopencl.array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
values = pyopencl.array.to_device(queue, numpy.ones(256, numpy.float32))
def prepare():
    return sum(number for number in range(300000))  # </iframe>"<b>
(values * 2).get();"""

LOOP = """\
%%gputap p

for step in range(12):
    prepare()
    doubled = (values * 2).get()
float(doubled[0])"""


def run_notebook(*cells):
    folders = ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR")
    env = variables(**dict.fromkeys(folders, Path("jupyter").resolve()))
    return json.loads(execute(VENV_PYTHON, "-c", RUNNER, input=json.dumps(cells), env=env).stdout)


def text_of(output, kind="text/plain"):
    return "".join(output["text"] if "text" in output else output["data"][kind])


def test_a_cell_is_profiled_and_its_report_is_shown():
    set_up, loop, lines, failing, after, misused = run_notebook(
        SET_UP,
        LOOP,
        "print(step, {(name.split('/')[-1], int(line)) for name, line in zip(p.kernels.file, p.kernels.line)})",
        "%%gputap q --text\n(values * 2).get()\n1 / 0",
        "%%gputap --text -o 'my results'\n(values * 2).get();",
        "%%gputap --bad\npass",
    )
    assert set_up == []
    report, value = loop
    assert text_of(value) == "2.0"
    assert text_of(report).startswith("gputap: Cell 2 ")
    assert "(cell-1.py:6)" in text_of(report)
    assert "return sum(number" in text_of(report)
    assert text_of(lines[0]) == "11 {('cell-2.py', 5)}\n"
    assert [output["ename"] for output in failing] == ["ZeroDivisionError"]
    [summary] = after
    assert "cell-5.py:2" in text_of(summary)
    assert len(list(Path("my results").glob("*.gtap"))) == 1
    assert "unrecognized arguments: --bad" in text_of(misused[0])

    page = Path("notebook.html").resolve()
    page.write_text(f"<!doctype html><meta charset=utf-8>{text_of(report, 'text/html')}<p>next")
    with chromium() as browser:
        browser.open(page)
        assert browser.texts("body > *:not(iframe)") == ["next"]
        browser.switch_to.frame(0)
        browser.settle()
        assert "(cell-1.py:6)" in browser.one("body").text
        assert sum(browser.events_by_track_kind().values()) > 24
        for link in ('a[href="#tables"]', "#tables td a", "dialog[open] button"):
            browser.one(link).click()
            browser.settle()
        assert browser.value("scrollY > 0 && !document.querySelector('dialog[open]')")
        assert browser.console() == []
