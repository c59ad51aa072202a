"""Runs gputap and the test programs of the build tree that TEST_BUILD names."""

import collections
import fcntl
import json
import os
import pty
import re
import select
import shutil
import signal
import struct
import subprocess
import termios
import threading
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("TEST_BUILD", SOURCE / "build/default")).resolve()
GPUTAP = BUILD / "bin/gputap"
LAYER = next(BUILD.glob("lib*/libgputap_opencl.so"))
SCENARIOS = BUILD / "tests/scenarios"
STUB_DRIVER = BUILD / "tests/libstub_driver.so"
# It has the packages of tests/requirements.txt. With PACKAGE, it imports this build's gputap.
VENV_PYTHON = SOURCE / "build/venv/bin/python"
PACKAGE = {"PYTHONPATH": str(BUILD / "python")}
SANITIZERS = re.search(r"GPUTAP_SANITIZE:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text())[1]
INCLUDES = [f"-I{SOURCE}", f"-I{SOURCE}/base/os/linux"]
TIME_LIMIT = int(os.environ.get("TEST_TIME_LIMIT", "120"))

BASE_ENVIRONMENT = {
    "LC_ALL": "C.UTF-8",
    "OCL_ICD_VENDORS": str(BUILD / "tests/vendors/pocl"),
    "POCL_CACHE_DIR": str(BUILD.parent / "pocl-cache"),
    "ASAN_OPTIONS": "exitcode=98:intercept_tls_get_addr=0",
    "TSAN_OPTIONS": "intercept_tls_get_addr=0",
    "LSAN_OPTIONS": f"suppressions={SOURCE}/tests/lsan.supp:print_suppressions=0",
}
STUB = {"OCL_ICD_VENDORS": str(BUILD / "tests/vendors/stub")}
needs_root = pytest.mark.skipif(os.geteuid() and not os.environ.get("CI"), reason="needs root")


def register_drivers(directory, **libraries):
    directory = Path(directory).resolve()
    directory.mkdir(parents=True, exist_ok=True)
    for name, library in libraries.items():
        draft = directory / f"{os.getpid()}.draft"
        draft.write_text(f"{library}\n")
        draft.replace(directory / f"{name}.icd")
    return {"OCL_ICD_VENDORS": str(directory)}


def pocl_library():
    return Path("/etc/OpenCL/vendors/pocl.icd").read_text().strip()


def prepare_drivers():
    register_drivers(BASE_ENVIRONMENT["OCL_ICD_VENDORS"], pocl=pocl_library())
    register_drivers(STUB["OCL_ICD_VENDORS"], stub=STUB_DRIVER)


def environment(changes):
    merged = {**os.environ, **(changes or {})}
    return {name: str(value) for name, value in merged.items() if value is not None}


def execute(*command, env=None, status=0, **options):
    """`status` is the exit status to expect, or None for any."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    options.setdefault("timeout", TIME_LIMIT)
    done = subprocess.run(
        [word if isinstance(word, bytes) else str(word) for word in command],
        env=environment(env),
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        check=False,
        **options,
    )
    assert "Sanitizer" not in done.stderr
    assert "runtime error:" not in done.stderr
    assert status is None or done.returncode == status, done.stderr + done.stdout[-4000:]
    return done


def gputap(*arguments, **options):
    return execute(GPUTAP, *arguments, **options)


def named(rows, key="name"):
    return {row[key]: row for row in rows}


class Report(dict):
    """The JSON report, checked against the contract."""

    def __init__(self, *arguments):
        super().__init__(json.loads(gputap("report", "--format", "json", *arguments).stdout))
        self.arguments = arguments
        commands = self["commands"]
        outcomes = ("timed", "failed", "unfinished", "bad_timestamps")
        assert commands["submitted"] == sum(commands[outcome] for outcome in outcomes)
        assert all(each["message"] and each["remedy"] for each in self["diagnoses"])
        assert not re.search(r"\{\d\}", json.dumps(self["diagnoses"]))

    @property
    def text(self):
        """The whole text report, on one line."""
        return " ".join(gputap("report", *self.arguments).stdout.split())

    def counts(self, table, key="name"):
        found = collections.Counter()
        for row in self[table]:
            found[row[key]] += row["count"]
        return dict(found)

    @property
    def kernels(self):
        return self.counts("kernels")

    @property
    def calls(self):
        return self.counts("calls")

    @property
    def codes(self):
        return [diagnosis["code"] for diagnosis in self["diagnoses"]]

    def only(self, *codes):
        """Asserts that these are the diagnoses, and returns all that they say."""
        assert self.codes == list(codes), self["diagnoses"]
        parts = ([each["message"], *each["evidence"], each["remedy"]] for each in self["diagnoses"])
        return "\n".join(line for part in parts for line in part)


def profile(*command, options=(), out="out", **keywords):
    """Runs a command under gputap. The report has the finished process as `done`."""
    done = gputap("run", "-o", out, *options, "--", *command, **keywords)
    report = Report(out)
    report.done = done
    return report


def scenario(*arguments, **keywords):
    return profile(SCENARIOS, *arguments, **keywords)


def as_totals():
    gputap("merge", "out", "--totals", "-o", "totals.gtap")
    return Report("totals.gtap")


def by_variable(out="out"):
    return {"OPENCL_LAYERS": LAYER, "GPUTAP_OUTPUT": out}


def events(kind, *inputs):
    lines = gputap("events", *(inputs or ["out"])).stdout.splitlines()
    return [event for event in map(json.loads, lines) if event["event"] == kind]


def printed(output, key):
    """The rest of each line that starts with `key`, split into words."""
    return [line.split()[1:] for line in output.splitlines() if line.startswith(key + " ")]


def printed_calls(output):
    return {name: int(count) for name, count in printed(output, "call")}


def result_files(directory="out", collector="opencl"):
    return sorted(Path(directory).glob(f"{collector}-*.gtap"))


def assert_exact(report, output):
    """Compares a report with what a scenario says that it did."""
    assert report.calls == printed_calls(output)
    did = collections.defaultdict(list)
    for kind, name, size, duration in printed(output, "command"):
        did[name if kind == "kernel" else kind].append((int(size), int(duration)))
    rows = named(report["kernels"]) | named(report["transfers"] + report["other_commands"], "kind")
    assert rows.keys() == did.keys()
    for name, row in rows.items():
        durations = sorted(duration for _, duration in did[name])
        assert row.get("bytes", 0) == sum(size for size, _ in did[name])
        assert (row["count"], row["total_ns"]) == (len(durations), sum(durations))
        assert (row["min_ns"], row["max_ns"]) == (durations[0], durations[-1])
        for field, percent in (("median_ns", 50), ("p99_ns", 99)):
            exact = durations[(len(durations) * percent + 99) // 100 - 1]
            assert abs(row[field] - exact) <= exact / 100


def assert_on_timeline(directory="out"):
    """Each command lies between its enqueue and the next clFinish. Returns the timed ones."""
    calls = events("call", directory)
    queues = {(call["name"], call["start_ns"]): call["arguments"].get("queue") for call in calls}
    waits = [(call["start_ns"], call["end_ns"]) for call in calls if call["name"] == "clFinish"]
    commands = [each for each in events("command", directory) if each["outcome"] == "timed"]
    assert commands
    for command in commands:
        enqueued = command["call_start_ns"]
        queue = queues[command["call"], enqueued]
        wait_end = next(
            end for start, end in waits if start > enqueued and queues["clFinish", start] == queue
        )
        stages = [
            command[f"{stage}_ns"]
            for stage in ("call_start", "queued", "submitted", "start", "end")
        ]
        assert stages == sorted(stages)
        assert command["misfit"] or command["end_ns"] <= wait_end
    return commands


def counts_by_line(report, source):
    """By each line's text: its launches and waits."""
    text = source.read_text().splitlines()
    rows = [row for row in report["lines"] if row["launches"] or row["waits"]]
    assert {row["file"] for row in rows} == {str(source)}
    return {text[row["line"] - 1].strip(): (row["launches"], row["waits"]) for row in rows}


def script(name, text, mode=0o755):
    path = Path(name).resolve()
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    path.chmod(mode)
    return path


def mode_of(path):
    return Path(path).stat().st_mode & 0o7777


def compile_c(output, source, *flags):
    """`source` is C text, or the path of a file."""
    path = source if isinstance(source, Path) else script("source.c", source, 0o644)
    Path(output).parent.mkdir(parents=True, exist_ok=True)
    execute("cc", "-o", output, path, *INCLUDES, *flags)
    return Path(output).resolve()


def install(prefix):
    execute("cmake", "--install", BUILD, "--prefix", prefix)
    return Path(prefix).resolve() / "bin/gputap"


def copy_of_gputap(prefix):
    """The command and the layer alone, laid out as installed."""
    for source in (GPUTAP, LAYER):
        target = Path(prefix) / source.relative_to(BUILD)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)
    return Path(prefix).resolve() / "bin/gputap"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def state_of(pid):
    return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0]


def is_alive(pid):
    try:
        # Its first thread may end before the others.
        return state_of(pid) != "Z" or len(os.listdir(f"/proc/{pid}/task")) > 1
    except OSError:
        return False


def default_signals():
    """A test runner started in the background has some signals ignored."""
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTSTP, signal.SIGTTIN):
        signal.signal(number, signal.SIG_DFL)


def become_job():
    """A group, not a session, in which the kernel would discard SIGTSTP."""
    os.setpgid(0, 0)
    default_signals()


@contextmanager
def started(*command, env=None):
    """Yields the process once it has printed "ready PID", with that as `ready_pid`."""
    with subprocess.Popen(
        [str(word) for word in command],
        env=environment(env),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=become_job,
    ) as process:
        time_limit = threading.Timer(TIME_LIMIT, os.killpg, [process.pid, signal.SIGKILL])
        time_limit.start()
        try:
            process.ready_pid = int(
                next(line for line in process.stdout if line.startswith("ready")).split()[1]
            )
            yield process
        finally:
            time_limit.cancel()
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def in_terminal(*command, columns=80, env=None, keys=()):
    """Returns the output and wait status. `keys` has pairs: text to wait for, and text to type."""
    pid, terminal = pty.fork()
    if not pid:
        default_signals()
        fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
        os.execvpe(
            command[0],
            [str(word) for word in command],
            environment({"TERM": "xterm", **(env or {})}),
        )
    output, read_to, keys = b"", 0, list(keys)
    with suppress(OSError):
        while select.select([terminal], [], [], 60)[0]:
            output += os.read(terminal, 65536)
            if keys and keys[0][0].encode() in output[read_to:]:
                read_to = len(output)
                os.write(terminal, keys.pop(0)[1].encode())
        os.kill(pid, signal.SIGKILL)
    status = os.waitpid(pid, 0)[1]
    os.close(terminal)
    return output.decode().replace("\r\n", "\n"), status


def in_namespaces(line, *kinds, **options):
    """Runs a shell line as the root of new namespaces, so the machine's own stay as they are."""
    user = [] if os.geteuid() == 0 else ["--map-root-user"]
    return execute("unshare", *user, *kinds, "sh", "-ec", line, **options)


def without_root_powers():
    """A command prefix under which file permissions hold, whoever runs the tests."""
    return ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


@contextmanager
def server(*prefix, env=None, status=0):
    """Yields a function that has the program run so many kernels."""
    command = [str(word) for word in (*prefix, SCENARIOS, "serves")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment(env), **pipes) as process:

        def run_kernels(count):
            print(count, file=process.stdin, flush=True)
            assert process.stdout.readline() == "ready\n"

        assert process.stdout.readline() == "ready\n"
        run_kernels.process = process
        yield run_kernels
        process.communicate()
    assert process.returncode == status


def in_private_system(line, env=None):
    """Runs a shell line as root, with a copy of /etc and an empty /var/tmp."""
    private = "cp -a /etc etc 2>/dev/null || :; mount --bind etc /etc; mount -t tmpfs none /var/tmp"
    return in_namespaces(f"{private}\n{line}", "--mount", env=on_path() | (env or {}))


def as_rank(rank, size, local_size=None):
    """What Open MPI would set, and the stand-in driver."""
    values = {"RANK": rank, "SIZE": size, "LOCAL_SIZE": local_size or size}
    return {f"OMPI_COMM_WORLD_{name}": value for name, value in values.items()} | STUB


def documented(page, containing):
    """The shell block of a docs page that has this text."""
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (SOURCE / "docs" / page).read_text())
    return next(block for block in blocks if containing in block)


def on_path(program=GPUTAP):
    return {"PATH": f"{Path(program).parent}:{os.environ['PATH']}"}


def follow(page, containing, env=None, **options):
    """Runs a block of the docs, with gputap on the path."""
    return execute(
        "bash", "-ec", documented(page, containing), env=on_path() | (env or {}), **options
    )


def on_host(name, line, **options):
    """Runs a shell line as if on another machine, with its own name and boot id."""
    boot_id = script(f"{name}.boot", str(uuid.uuid5(uuid.NAMESPACE_DNS, name)))
    disguise = f"hostname {name}; mount --bind {boot_id} /proc/sys/kernel/random/boot_id"
    return in_namespaces(f"{disguise}; {line}", "--uts", "--mount", **options)


def needs_of(library):
    """The libraries that it links, and the newest glibc whose symbols it uses."""
    text = execute("readelf", "--dynamic", "--version-info", library).stdout
    versions = [tuple(map(int, each.split("."))) for each in re.findall(r"GLIBC_([\d.]+)", text)]
    return set(re.findall(r"NEEDED.*\[(?!ld-linux)(.*)\]", text)), max(versions)
