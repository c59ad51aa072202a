"""Credentials, the program's data and the network stay out of it unless the user asks."""

import http.server
import os
import subprocess
import threading
from pathlib import Path

import pytest

import crafted
from harness import (
    GPUTAP,
    SCENARIOS,
    SOURCE,
    STUB,
    Report,
    by_variable,
    compile_c,
    execute,
    gputap,
    mode_of,
    needs_root,
    profile,
    scenario,
)

OPTIONS = "-DLICENCE=hunter1 -DWIDTH=64"
COMMAND = ["--password", "hunter2", "--token=hunter3", "pg://bob:hunter4@host/db", "--max-tokens"]
REDACTED = ["--password", "REDACTED", "--token=REDACTED", "pg://bob:REDACTED@host/db"]
READERS = [
    *(["report", "--format", form] for form in ("text", "json", "csv", "html")),
    *(["export", "--format", form] for form in ("perfetto", "chrome", "sqlite", "csv")),
    ["report", "--calls"],
    ["events"],
    ["merge"],
    ["merge", "--totals"],
]


def write_every_output(source="out", **options):
    Path("written").mkdir()
    for number, words in enumerate(READERS):
        gputap(*words, source, "-o", f"written/{number}", **options)
    return sorted(Path("written").iterdir())


def holders(text, *places):
    """The files that hold the text, compressed or not."""
    files = [path for place in places for path in Path(place).rglob("*") if path.is_file()]
    found = []
    for path in files:
        frames = path.read_bytes().split(b"\x28\xb5\x2f\xfd")
        unpacked = [
            subprocess.run(
                ["zstd", "-dc"], input=b"\x28\xb5\x2f\xfd" + frame, capture_output=True, check=False
            ).stdout
            for frame in frames[1:]
        ]
        if any(text.encode() in part for part in [path.read_bytes(), *unpacked]):
            found.append(path.name)
    return found


def test_credentials_are_redacted_before_they_are_written():
    report = scenario("secrets", OPTIONS, *COMMAND, "512")
    assert report["processes"][0]["argv"][3:] == [*REDACTED, "--max-tokens", "512"]
    failed = next(build for build in report["builds"] if build["log"])
    assert failed["options"] == "-DLICENCE=REDACTED -DWIDTH=64"
    assert "undeclared identifier 'REDACTED'" in failed["log"]
    write_every_output()
    assert holders("hunter", "out", "written") == []
    assert len(holders("--max-tokens", "written")) == 5


def test_kept_code_has_its_options_redacted():
    scenario("secrets", OPTIONS, options=["--code"])
    gputap("kernel", "out", "keyed", "--save", "code")
    assert "-DLICENCE=REDACTED -DWIDTH=64" in Path("code/keyed.options").read_text()


@pytest.mark.parametrize(
    "command",
    [
        ["TOKEN=hunter2", "true"],
        ["env", "-i", SCENARIOS, "no_opencl", "fail", "--key", "it's hunter2"],
        ["sh", "-c", "API_KEY=hunter2 false --password 'two hunter2s'"],
    ],
)
def test_diagnoses_quote_no_credential(command):
    gputap("run", *command, status=None)
    (directory,) = Path().iterdir()
    assert "hunter" not in directory.name + Report(directory).only(*Report(directory).codes)
    assert (Report(directory).codes != [], holders("hunter", directory)) == (True, [])


def test_rcprof_s_files_have_none():
    Path("variables").write_text("DB_PASSWORD=two hunter5s\n")
    options = ["-t", "-O", "-T", "-o", "files/x", "-e", "API_TOKEN=hunter6,N=4", "-E", "variables"]
    gputap("rcprof", *options, SCENARIOS, "secrets", OPTIONS, *COMMAND)
    assert holders("hunter", "files") == holders("1122334455667788", "files") == []
    assert "EnvVar=API_TOKEN=REDACTED\nEnvVar=N=4\n" in Path("files/x.atp").read_text()
    assert {mode_of(path) for path in Path("files").glob("x.*") if path.is_file()} == {0o600}


def old_source():
    """As a release that did not redact wrote it. The command line goes on in a second chunk."""
    source = crafted.Source()
    source.describe((crafted.ARGUMENT, COMMAND[0]))
    source.describe(
        *((crafted.ARGUMENT, word) for word in COMMAND[1:]),
        (crafted.DIAGNOSIS, "no-gpu-api", "It ran.", "Try `app '--token=a hunter3' -n 1`.", ""),
        (crafted.CODE, 1, 2, len(OPTIONS), 0, OPTIONS, "alpha"),
    )
    source.record(
        [
            *source.launch(10, 20, 30),
            crafted.plain_call(60, 5, 1, 2, 1, 7, OPTIONS, 1),
            (crafted.BUILD, 60, 5, 1, 1, crafted.signed(-11), OPTIONS, "what is hunter1?"),
            *source.launch(70, 80, 30),
        ]
    )
    return source


@pytest.mark.parametrize("merged", [False, True])
def test_older_files_are_redacted_as_they_are_read(merged):
    source = old_source()
    Path("old.gtap").write_bytes(crafted.merged_file(source) if merged else bytes(source))
    outputs = write_every_output("old.gtap")
    gputap("kernel", "old.gtap", "alpha", "--save", "written/code")
    assert holders("hunter", "written") == []
    assert Path("written/code/alpha.options").read_text() == "-DLICENCE=REDACTED -DWIDTH=64"
    whole = next(path for path in outputs if path.name == str(READERS.index(["merge"])))
    for report in (Report("old.gtap"), Report(whole), Report("old.gtap", whole)):
        assert report["processes"][0]["argv"] == ["solver", *REDACTED, "--max-tokens"]
        assert (report.kernels, report["kernels"][0]["total_ns"]) == ({"alpha": 2}, 60)
        assert "`app '--token=REDACTED' -n 1`." in report.only("no-gpu-api")


def test_values_reach_a_timeline_only_when_asked_for():
    scenario("secrets", OPTIONS)
    values = {"0x1122334455667788", "0x1827364554637281"}

    def shown(*words):
        gputap(*words, "out", "-o", "file")
        content = Path("file").read_bytes()
        return {
            value
            for value in values
            if value.encode() in content or crafted.varint(int(value, 16)) in content
        }

    assert shown("report", "--format=html") == set()
    assert shown("report", "--calls") == values
    for form in ("--format=chrome", "--format=perfetto"):
        assert (shown("export", form), shown("export", form, "--values")) == (set(), values)


@pytest.mark.parametrize(("readers", "mode"), [("user", 0o600), ("group", 0o640), ("all", 0o644)])
def test_outputs_are_as_readable_as_their_inputs(readers, mode):
    scenario("kernels", 1, options=[f"--readable-by={readers}", "--code"], env=STUB)
    outputs = write_every_output(umask=0o022)
    gputap("diff", "out", "out", "-o", "diff", umask=0o022)
    gputap("kernel", "out", "alpha", "--save", "code", umask=0o022)
    assert {mode_of(path) for path in [*outputs, "diff", *Path("code").iterdir()]} == {mode}


@pytest.mark.parametrize("links", [1, 2])
def test_an_existing_output_is_narrowed(links):
    scenario("kernels", 1, env=STUB)
    Path("report").write_text("old")
    Path("report").chmod(0o666)
    if links > 1:
        os.link("report", "other-name")
    gputap("report", "out", "-o", "report")
    assert mode_of("report") == 0o600


@needs_root
def test_another_group_does_not_get_to_read():
    scenario("kernels", 1, options=["--readable-by=group"], env=STUB)
    for path in Path("out").iterdir():
        os.chown(path, -1, 4242)
    gputap("report", "out", "-o", "report")
    assert mode_of("report") == 0o600


def as_user(uid):
    """It may pass through the test's private directories, and has no other power."""
    search = "+dac_read_search"
    return ["setpriv", f"--reuid={uid}", f"--regid={uid}", "--clear-groups"], [
        f"--inh-caps={search}",
        f"--ambient-caps={search}",
    ]


@needs_root
@pytest.mark.parametrize("writer", [0, 4243])
def test_a_container_s_results_are_for_the_directory_s_owner_alone(writer):
    assert "GPUTAP_READABLE_BY=owner" in gputap("env", "--format", "docker").stdout
    Path("results").mkdir()
    Path("results").chmod(0o777)
    os.chown("results", 4242, 4242)
    env = STUB | by_variable("results/%h") | {"GPUTAP_READABLE_BY": "owner"}
    identity, powers = as_user(writer)
    execute(*identity, *(powers if writer else []), SCENARIOS, "calls", 100_000, env=env)
    (path,) = Path("results").rglob("*.gtap")
    Report(path).only()
    reads = [*as_user(4242)[0], "test", "-r", path], [*as_user(4244)[0], "test", "-r", path]
    Path().chmod(0o755)
    assert [execute(*command, status=None).returncode for command in reads] == [0, 1]


@pytest.mark.uninstrumented
def test_symbols_are_fetched_only_when_asked_for():
    asked = []

    class Server(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    sources = [SOURCE / "tests/programs" / name for name in ("rig.c", "scenario.c")]
    program = compile_c("stripped", SOURCE / "tests/programs/endings.c", *sources, "-s", "-lOpenCL")
    with http.server.HTTPServer(("127.0.0.1", 0), Server) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = STUB | {
            "DEBUGINFOD_URLS": f"http://127.0.0.1:{server.server_port}",
            "DEBUGINFOD_CACHE_PATH": Path("cache").resolve(),
            "no_proxy": "127.0.0.1",
        }
        line = f'echo "$DEBUGINFOD_URLS"; {program} kernels 1'
        report = profile("sh", "-c", line, options=["--stacks"], env=env)
        assert report.done.stdout.startswith(env["DEBUGINFOD_URLS"])
        write_every_output(env=env)
        assert asked == []
        execute(GPUTAP, "report", "out", "--debuginfod", env=env)
        server.shutdown()
    assert asked
