"""Settings, lists and tables as people type and save them, and ~ in paths."""

import csv
import io
import os
import pwd
import random
import re
import shlex
import shutil
from pathlib import Path

import pytest
from occupancy.oracles import ARCHITECTURES, CALCULATOR, TABLE, calculate

from harness import (
    LAYER,
    SCENARIOS,
    SOURCE,
    STUB,
    Report,
    copy_of_gputap,
    execute,
    gputap,
    in_private_system,
    scenario,
    script,
)


@pytest.fixture(autouse=True)
def home(_own_directory, tmp_path, monkeypatch):
    for name in ("home", "work"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir("work")
    return tmp_path / "home"


def exported(*options, **keywords):
    words = shlex.split(gputap("env", *options, **keywords).stdout)
    return dict(word.removeprefix("GPUTAP_").split("=", 1) for word in words if "=" in word)


def from_settings(text):
    return exported("--config", script("settings", text))


@pytest.mark.parametrize(
    "text",
    [
        "alpha  # the first, and largest\nbeta\t// the second\n",
        "\ufeff; old\r// older\r alpha\xa0\r\u200bbeta\r\x1a",
        '"alpha"\r\n\'beta\' # quoted\r\n"# a comment, as a spreadsheet saves it"\r\n',
        "\u201calpha\u201d, \u2018beta\u2019",
        "alpha;beta;;\n;;;\n",
        '"alpha","beta"',
        "alpha\tbeta\n",
        "alpha,\nbeta,\n",
    ],
)
def test_an_untidy_list_reads_like_a_clean_one(text):
    assert exported("--kernels", f"@{script('list', text)}")["KERNELS"] == "alpha,beta"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('"alpha', "quotes must enclose a whole name"),
        ('"al"pha', "quotes must enclose a whole name"),
        ("# alpha", "it lists nothing"),
        ("alpha".encode("utf-16"), "save it as UTF-8"),
        ("a" * 4096, "at most 4095 bytes"),
        ("alpha\n" * 20000, "at most 100 KiB"),
    ],
    ids=range(6),
)
def test_a_list_that_cannot_be_read_says_why(text, said):
    assert said in gputap("env", "--kernels", f"@{script('list', text)}", status=2).stderr


def test_commas_and_hashes_inside_a_cxx_name_are_part_of_it():
    crafted = "void k<main::{lambda(int, int)#1}, 3>(float, int)"
    assert exported("--kernels", f"@{script('list', crafted + ' # why')}")["KERNELS"] == crafted
    # If the name were split, its piece "beta" would match.
    for patterns, kernels in (("f<int, beta, 1>;alpha", ["alpha"]), ("f<*,beta", ["beta"])):
        report = scenario("bursts", options=["--kernels", patterns], out=kernels[0], env=STUB)
        assert list(report.kernels) == kernels


def test_functions_may_be_parted_by_spaces_and_typed_in_any_case():
    options = ["--calls", "CLFINISH clEnqueueNDRangeKernel"]
    assert scenario("bursts", options=options, env=STUB).calls == {
        "clFinish": 10,
        "clEnqueueNDRangeKernel": 100,
    }


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("kernels = alpha\nKERNELS = beta", "KERNELS", "alpha,beta"),
        ("apis = hsa\napis = cuda", "APIS", "hsa,cuda"),
        ("ranks = 0\nranks = 4-7; 9", "RANKS", "0,4-7,9"),
        ('kernels = "alpha", "beta" # two', "KERNELS", "alpha,beta"),
        ("kernels = [ 'alpha', 'beta' ]", "KERNELS", "alpha,beta"),
        ("kernels = [ab]*", "KERNELS", "[ab]*"),
        ("delay = 1s\ndelay = 1000ms", "DELAY", "1s"),
        ("capture-range = step ; the loop", "CAPTURE_RANGE", "step"),
        ("capture-range = \u201cstep #1\u201d", "CAPTURE_RANGE", "step #1"),
        ("output = '/a/$b'", "OUTPUT", "/a/$b"),
    ],
)
def test_forms_of_a_setting(text, key, value):
    assert from_settings(text)[key] == value


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("delay = 1s\n\ndelay = 2s", "settings:3: 'delay' has another value on line 1"),
        ("output = a\noutput = b", "settings:2: 'output' has another value on line 1"),
        ("output = $SCRATCH/a", "takes a variable as %q{NAME}"),
    ],
)
def test_an_ambiguous_setting_is_refused(text, said):
    assert said in gputap("env", "--config", script("settings", text), status=2).stderr


def test_a_repeated_key_lifts_no_limit_of_an_unnamed_file(home):
    script(home / "secret", "hunter2", 0o644)
    lines = ["kernels = beta", "kernels = @~/secret", 'calls = "@~/secret"', "output = ~/public"]
    script("gputap.conf", "\n".join([*lines, "spool = $HOME", "stacks = no", "cupti = ~/x.so"]))
    assert "ignored output, kernels, calls, spool, cupti." in gputap("env").stderr
    seen = exported()
    assert (seen["KERNELS"], seen["OUTPUT"]) == ("beta", f"{Path.cwd()}/gputap-results")
    assert not {"CALLS", "SPOOL", "CUPTI"} & seen.keys()


@pytest.mark.parametrize("start", ["~", "$HOME", "${HOME}"])
def test_the_home_directory_in_recording_options(home, start):
    script(home / "list", "beta")
    wanted = {"output": "prof", "spool": "spool", "cupti": "cupti.so", "kernels": "list"}
    typed = {key: f"{'@' * (key == 'kernels')}{start}/{name}" for key, name in wanted.items()}
    script(home / "settings", "".join(f"{key} = {value}\n" for key, value in typed.items()))
    for seen in (
        exported(*(f"--{key}={value}" for key, value in typed.items())),
        exported(env={f"GPUTAP_{key.upper()}": value for key, value in typed.items()}),
        exported(f"--config={start}/settings"),
        exported(env={"GPUTAP_CONFIG": f"{start}/settings"}),
    ):
        assert [seen[key.upper()] for key in wanted] == [
            *(f"{home}/{name}" for name in ("prof", "spool", "cupti.so")),
            "beta",
        ]


def test_other_homes():
    me = pwd.getpwuid(os.getuid())
    assert exported(f"-o~{me.pw_name}/x")["OUTPUT"] == str(Path(me.pw_dir, "x"))
    assert exported("-o~/x", env={"HOME": None})["OUTPUT"] == str(Path(me.pw_dir, "x"))
    assert exported("-o~/%h", env={"HOME": "/100%h/"})["OUTPUT"] == "/100%%h/%h"
    for name in ("~nobody-at-all", "a/~/b"):
        assert exported(f"-o{name}")["OUTPUT"] == f"{Path.cwd()}/{name}"


def test_the_home_directory_in_every_subcommand(home):
    script(home / "list", "alpha")
    gputap("run", "--output=~/prof", "--code", SCENARIOS, "kernels", 2)
    by_hand = {"OPENCL_LAYERS": LAYER, "GPUTAP_OUTPUT": "~/by-hand"}
    execute(SCENARIOS, "kernels", 1, env=STUB | by_hand)
    assert Report("~/by-hand").kernels == {"alpha": 1}
    gputap("report", "~/prof", "--kernels=@~/list", "--output=~/report")
    gputap("merge", "~/prof", "--output=~/all.gtap")
    gputap("export", "~/prof", "--format=sqlite", "--output=~/db")
    gputap("diff", "~/prof", "~/all.gtap", "--output=~/diff")
    gputap("kernel", "~/prof", "alpha", "--save=~/code")
    flags = ["--outputfile=~/x", "--workingdirectory=~", "--kernellistfile=~/list"]
    gputap("rcprof", "-p", *flags, SCENARIOS, "kernels", 1, env=STUB)
    assert {"report", "all.gtap", "db", "diff", "code", "x.csv"} <= set(os.listdir(home))
    assert gputap("run", "-o~/echo", "echo", "~/x").stdout == "~/x\n"
    assert os.listdir() == []


def limits_by(text, names=ARCHITECTURES):
    Path("share/gputap").mkdir(parents=True, exist_ok=True)
    Path("bin").mkdir(exist_ok=True)
    script("share/gputap/devices.csv", text)
    launches = [(name, f"192 9000 ? 70 90 {wave} 1") for name in names for wave in (32, 64)]
    return calculate(launches, shutil.copy(CALCULATOR, "bin"))


def as_a_spreadsheet_saves_it(chance):
    """Like a spreadsheet, it takes the comments for rows."""
    rows = [row + [""] * (14 - len(row)) for row in csv.reader(TABLE.splitlines())]
    order = chance.sample(range(14), 14)
    titles = next(row for row in rows if row[0] == "architectures")
    titles[:] = [chance.choice([each, each.upper(), each.replace("_", " ")]) for each in titles]
    number = chance.choice(["{}", "{:,}", "{}.0", "{},00"])
    notes = chance.choice([[], ['my "notes", if any']])
    rows = [
        [number.format(int(row[at])) if row[at].isdigit() else row[at] for at in order] + notes
        for row in rows
    ]
    if chance.random() < 0.3:
        chance.shuffle(rows)
    out = io.StringIO(newline="")
    csv.writer(
        out,
        delimiter=chance.choice(",;\t"),
        lineterminator=chance.choice(["\n", "\r\n", "\r"]),
        quoting=chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    ).writerows(rows)
    return chance.choice(["", "\ufeff", "sep=;\n", "GPUs\n\n"]) + out.getvalue()


def test_devices_saved_by_a_spreadsheet():
    clean = limits_by(TABLE)
    assert sum("waves" in each for each in clean) >= len(ARCHITECTURES)
    for seed in range(20):
        assert limits_by(as_a_spreadsheet_saves_it(random.Random(seed))) == clean, seed


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (TABLE.replace(",barriers,", ",barrier,"), "line 3 of .* needs one column named barriers"),
        (TABLE.replace(",pairs", ",pairs,Pairs"), "needs one column named pairs"),
        (
            TABLE + "sm_90,32,4,8,16384,256,,,32,,64,128,,",
            r"lines \d+ and \d+ of .* both have sm_90",
        ),
        (TABLE.replace("sm_103,32,4,16,", "sm_103,32,4,16.000,"), "has a bad waves_per_simd"),
        (TABLE.replace("sm_103,32,4,16,", "sm_103,32,4,16.5,"), "has a bad waves_per_simd"),
        (TABLE.encode("utf-16"), "save it as UTF-8"),
    ],
    ids=range(6),
)
def test_an_ambiguous_table_of_devices_is_refused(text, said):
    assert re.search(said, limits_by(text, ["sm_90"])[0]["unknown"])


def test_an_untidy_table_of_counters_reads_like_a_clean_one():
    command = copy_of_gputap("copy")
    Path("copy/share/gputap").mkdir(parents=True)
    clean = (SOURCE / "config/data/amd-counters.txt").read_text()
    untidy = clean.replace("\nevent ", "\nEvent\xa0").replace("\n", " \r")
    script("copy/share/gputap/amd-counters.txt", "\ufeff" + untidy)
    assert execute(command, "rcprof", "-L").stdout == gputap("rcprof", "-L").stdout
    script("copy/share/gputap/amd-counters.txt", clean.encode("utf-16"))
    assert "save it as UTF-8" in execute(command, "rcprof", "-L", status=1).stderr


@pytest.mark.uninstrumented
def test_the_home_directory_in_the_system_s_keys(home):
    shutil.copy(SCENARIOS, home / "solver")
    lines = ["system-programs = other", "system-programs = ~/sol*", "system-output = ~/out"]
    script("selection", "\n".join(lines))
    stub = LAYER.with_name("libgputap_opencl_system.so")
    line = f"cp selection /etc/gputap.conf; {home}/solver kernels 2"
    in_private_system(line, env=STUB | {"OPENCL_LAYERS": stub})
    assert Report(home / "out").kernels == {"alpha": 2}


def test_counters_may_be_parted_by_spaces():
    said = gputap("rcprof", "--numberofpass", "-c", script("list", "Wavefronts VALUInsts # two"))
    assert ("gfx906: 1 pass\n" in said.stdout, said.stderr) == (True, "")


def test_plain_names_of_kernels_may_be_parted_by_spaces():
    options = ["--exclude-kernels", f"@{script('list', 'gamma alpha')}"]
    assert scenario("bursts", env=STUB, options=options).kernels == {"beta": 20}
