"""Flags, names and settings as people type them on Windows."""

import re
from pathlib import Path

import pytest
from wine_harness import ORDINARY_USER, SCENARIOS, batch, gputap, on_windows, scenario

from harness import Report


def test_the_manuals_single_quotes_work_in_cmd():
    Path("alpha.cl").touch()
    done = batch(
        f"\"%GPUTAP%\" run -q -o 'out' --kernels 'al*' -- {SCENARIOS} kernels 3",
        "\"%GPUTAP%\" kernel 'out' '*lph*'",
        env=ORDINARY_USER,
    )
    assert Report("out").kernels == {"alpha": 3}
    assert re.search("(?m)^alpha", done.stdout)


def test_a_variable_may_be_set_with_quotes():
    Path("on.cmd").write_text(gputap("env").stdout)
    batch("call on.cmd", 'set GPUTAP_OUTPUT="my runs"', f"{SCENARIOS} kernels 2", env=ORDINARY_USER)
    assert Report("my runs").kernels == {"alpha": 2}


@pytest.mark.parametrize("line", ['run -o "my dir\\" -- solver', 'report "my dir\\"'])
def test_a_backslash_that_swallowed_a_quote_is_pointed_out(line):
    assert "before a closing quote" in batch(f'"%GPUTAP%" {line}', status=None).stderr


def test_a_pattern_without_files_says_so():
    assert "no file matches 'zz*'" in gputap("report", "zz*", status=2).stderr


def test_a_path_may_begin_at_the_drives_root():
    scenario("kernels", 2)
    assert "alpha" in gputap("report", on_windows("out").removeprefix("Z:")).stdout


def test_settings_in_a_code_page_are_refused():
    Path("gputap.conf").write_bytes("# café\r\noutput = résultats\r\n".encode("cp1252"))
    assert re.search("conf:2: .* save the file as UTF-8", gputap("env", status=2).stderr)


@pytest.mark.parametrize("name", ["scenarios", "SCENARIOS.EXE", "Scen*.exe"])
def test_neither_case_nor_exe_counts_in_a_programs_name(name):
    scenario("kernels", 2)
    assert Report("out", "--process", name).kernels == {"alpha": 2}
    assert "no process" in gputap("report", "out", "--process", "x" + name, status=2).stderr


@pytest.mark.parametrize("name", ["", "run", "env", "system", "resume", "export", "kernel", "diff"])
def test_help_shows_only_what_works(name):
    text = gputap(*name.split(), "/?").stdout
    assert f"Usage: gputap {name}" in text
    assert not re.search(r"sudo|docker|eval|hsa|100 by default|'\S*[*,]\S*'", text)
