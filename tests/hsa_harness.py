"""Runs HSA and HIP programs on the real runtime, over the stand-in for its driver.

TEST_ROCM names a release to use in place of the system's: a tree that scripts/check-rocm has
unpacked, or a prefix with the runtime in lib/.
"""

import collections
import fcntl
import functools
import hashlib
import os
import re
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from harness import (
    BASE_ENVIRONMENT,
    BUILD,
    SOURCE,
    execute,
    named,
    printed,
    printed_calls,
    profile,
    register_drivers,
)

DIRECTORY = BUILD / "tests/hsa"
PROGRAMS = SOURCE / "tests/hsa/programs"
DRIVER = DIRECTORY / "libkernel_driver.so"
TOOLS_LIBRARY = next(BUILD.glob("lib*/libgputap_hsa.so"))
# HIP and its device libraries are built for clang 15 on Debian 12, and for 17 on Debian 13.
CLANG = os.environ.get("AMD_CLANG") or shutil.which("clang-15") or "clang-17"


class Release:
    def __init__(self, root):
        self.root = Path(root).resolve()
        self.is_system = self.root == Path("/")
        self.is_tree = not self.is_system and (self.root / "usr").is_dir()
        self.prefix = self.root / "usr" if self.is_system or self.is_tree else self.root
        self.include = self.prefix / "include"

    @functools.cached_property
    def libraries(self):
        runtime = "libhsa-runtime64.so.1"
        return next(self.prefix.glob(f"lib/*-linux-gnu/{runtime}"), self.prefix / "lib/_").parent

    @functools.cached_property
    def version(self):
        """Such as (7, 2). The runtime's own numbers are not ROCm's, so HIP or conda is asked."""
        for package in self.root.glob("conda-meta/rocr-runtime-*.json"):
            return tuple(map(int, re.search(r"-(\d+)\.(\d+)", package.name).groups()))
        text = (self.include / "hip/hip_version.h").read_text()
        return tuple(
            int(re.search(rf"HIP_VERSION_{part} (\d+)", text)[1]) for part in ("MAJOR", "MINOR")
        )

    @property
    def chip(self):
        """What the stand-in is, unless STUB_GFX says otherwise."""
        return "942" if self.is_tree else "906"

    @property
    def built(self):
        """The folder for what is made for this release."""
        return DIRECTORY if self.is_system else DIRECTORY / self.root.name

    def has(self, library):
        return any(self.libraries.glob(f"{library}.so*"))

    def inside(self, *command):
        """The command that runs one of a tree's own programs, with the tree's /usr."""
        return ["bwrap", "--dev-bind", "/", "/", "--ro-bind", self.prefix, "/usr", *command]


ROCM = Release(os.environ.get("TEST_ROCM") or "/")


def draft_of(name):
    """Several workers may be making a file at once, so each renames its own into place."""
    ROCM.built.mkdir(exist_ok=True)
    return ROCM.built / f"{name}.{os.getpid()}"


def compiled(name, *arguments):
    """The workers of one pytest run compile it once between them."""
    draft = draft_of(name)
    this_run = os.environ.get("PYTEST_XDIST_TESTRUNUID") or str(uuid.uuid4())
    stamp = ROCM.built / f"{name}.run"
    with stamp.open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if stamp.read_text() != this_run:
            execute(*arguments, "-O2", "-o", draft)
            draft.replace(ROCM.built / name)
            stamp.write_text(this_run)
    return ROCM.built / name


def on_release(program):
    """A copy of the program that loads this release's libraries, whatever starts it."""
    if ROCM.is_system:
        return program
    program = Path(program).resolve()
    draft = Path(shutil.copy(program, draft_of(program.name)))
    own = execute("patchelf", "--print-rpath", draft).stdout.strip()
    search = [str(ROCM.libraries), *filter(None, [own.replace("$ORIGIN", str(program.parent))])]
    # Unlike a RUNPATH, an RPATH also holds for what the libraries load.
    execute("patchelf", "--force-rpath", "--set-rpath", ":".join(search), draft)
    if ROCM.is_tree:
        execute("patchelf", "--set-interpreter", next(ROCM.libraries.glob("ld-linux*")), draft)
    # Replacing a copy that another worker is running would change the path that gputap records.
    folder = ROCM.built / hashlib.sha256(draft.read_bytes()).hexdigest()[:12]
    folder.mkdir(exist_ok=True)
    with suppress(FileExistsError):
        os.link(draft, folder / program.name)
    draft.unlink()
    return folder / program.name


HSA_SCENARIOS = on_release(DIRECTORY / "hsa_scenarios")


@functools.cache
def code_object(architecture=f"gfx{ROCM.chip}"):
    clang = ROCM.inside(tree_s_clang()) if ROCM.is_tree else [CLANG]
    target = ["-target", "amdgcn-amd-amdhsa", f"-mcpu={architecture}", "-nogpulib"]
    return compiled(f"{architecture}.hsaco", *clang, *target, PROGRAMS / "kernels.cl")


def tree_s_clang():
    """The one that the tree's hipcc was packaged for."""
    hipcc = (ROCM.root / "packages/hipcc").read_text()
    return "/usr/bin/" + re.search(r"(?m)^Depends:.* (clang-\d+)", hipcc)[1]


def hip_compiler(architecture):
    if ROCM.is_tree:
        clang = tree_s_clang()
        number = clang.rpartition("-")[2]
        libraries = next(ROCM.prefix.glob(f"lib/llvm-{number}/**/amdgcn/bitcode"))
        # ROCm 6's headers use a macro that newer compilers have dropped.
        wave = 64 if architecture.startswith("gfx9") else 32
        old = [f"-D__AMDGCN_WAVEFRONT_SIZE={wave}"] if ROCM.version < (7,) else []
        flags = [f"--rocm-device-lib-path={libraries}", "-fuse-ld=lld", "-no-hip-rt", *old]
        return ROCM.inside(clang, "-x", "hip", "--rocm-path=/usr", *flags)
    if shutil.which("hipcc"):
        return ["hipcc"]
    libraries = next(Path("/usr/lib").glob("*/amdgcn/bitcode"))
    paths = ["--rocm-path=/usr", f"--rocm-device-lib-path={libraries}", "--hip-version=5.2.0"]
    return [CLANG, "-x", "hip", *paths]


@functools.cache
def hip_program(source_name="saxpy", *flags, architecture=f"gfx{ROCM.chip}"):
    """Compiles programs/NAME.hip. `flags` are for the compiler, such as libraries to link."""
    source = [f"--offload-arch={architecture}", PROGRAMS / f"{source_name}.hip"]
    libraries = [*flags, "-lamdhip64", "-lstdc++", "-lm"]
    name = re.sub(r"[^\w-]", "", "".join([f"{source_name}-{architecture}", *map(str, flags)]))
    return on_release(compiled(name, *hip_compiler(architecture), *source, *libraries))


def amd_opencl():
    """The variables that make a tree's AMD driver the only OpenCL driver."""
    driver = next(ROCM.libraries.glob("**/libamdocl64.so*"))
    return register_drivers(ROCM.built / "vendors", amd=driver)


def stand_in(**changes):
    chip = changes.get("STUB_GFX", ROCM.chip)
    return {
        "LD_PRELOAD": DRIVER,
        "STUB_GFX": chip,
        "KERNELS": code_object(f"gfx{chip}"),
        "ASAN_OPTIONS": BASE_ENVIRONMENT["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
        "TSAN_OPTIONS": BASE_ENVIRONMENT["TSAN_OPTIONS"]
        + f":suppressions={SOURCE}/tests/hsa/tsan.supp",
        **changes,
    }


def hsa_scenario(*arguments, env=None, **keywords):
    return profile(HSA_SCENARIOS, *arguments, env=stand_in(**(env or {})), **keywords)


class Details:
    """What tests/hsa/print_details.c finds in the results."""

    def __init__(self, results="out"):
        self.output = execute(DIRECTORY / "print_details", results).stdout
        self.kernels = [
            (int(items) // 64, {name: float(value) for name, value in map(split_pair, readings)})
            for items, *readings in printed(self.output, "kernel")
        ]
        self.code = [path.read_bytes() for path in sorted(Path().glob("code-*"))]


def split_pair(text):
    return text.split("=")


def assert_agrees_with_program(report, output):
    """The runtime converts ticks anew for each query, so a duration may differ by a rounding."""
    assert report.calls == printed_calls(output)
    did = collections.defaultdict(list)
    for kind, name, size, duration in printed(output, "command"):
        did[name if kind == "kernel" else kind].append((int(size), int(duration)))
    rows = named(report["kernels"]) | named(report["transfers"] + report["other_commands"], "kind")
    assert rows.keys() == did.keys()
    for name, row in rows.items():
        sizes, durations = zip(*did[name], strict=True)
        assert (row["count"], row.get("bytes", 0)) == (len(sizes), sum(sizes))
        assert abs(row["total_ns"] - sum(durations)) <= 20 * len(sizes) + sum(durations) / 10000


def stamped():
    """(true start on the wall clock, duration) for each kernel that the stand-in ran."""
    return [tuple(map(int, line.split())) for line in Path("truth").read_text().splitlines()]


def device_log(path="log"):
    """The lines of STUB_LOG, each as (queue, what, the rest of its words...)."""
    lines = map(str.split, Path(path).read_text().splitlines())
    return [(int(queue), *words) for queue, *words in lines]


def assert_described_as_in(include):
    text = (include / "hsa/hsa_api_trace.h").read_text()
    tables = ("CoreApiTable", "AmdExtTable", "ImageExtTable")
    bodies = (re.search(rf"struct {name} \{{(.*?)\n\}};", text, re.DOTALL)[1] for name in tables)
    in_header = [name for body in bodies for name in re.findall(r"decltype\((\w+)\)", body)]
    described = re.findall(r"(?m)^hsa_\w+", (SOURCE / "hsa_tools/hsa.api").read_text())
    assert [name for name in described if name in in_header] == in_header
