"""Only base/os/ and the folders named linux/ and windows/ know the operating system."""

import re

from harness import SOURCE

NOT_PORTABLE = {"examples", "hsa_tools", "tests"}

ISO_C = """assert ctype errno float inttypes limits locale math signal stdalign stdarg stdatomic
    stdbool stddef stdint stdio stdlib string time wchar"""
LIBRARIES = r"CL/.*|elfutils/.*|libiberty/.*|dwarf|elf|gelf|sqlite3|utf8proc|zstd\w*"
COMPILER = "cpuid emmintrin"
# POSIX headers that portable files may include all the same.
EXCEPTIONS = {
    "getopt": "it only parses words, and mingw-w64 has it",
    "search": "its trees only need memory, and mingw-w64 has it",
}

# These need no such include: ISO C's headers declare them, or old_glibc.h brings them along.
SYSTEM_CALLS = """access clock_gettime close fcntl fdopen fileno fstat getcwd gethostname getpid
    getuid isatty kill localtime_r lstat mkdir mkdtemp mkstemp nanosleep open openat pread pwrite
    readlink realpath rmdir secure_getenv setenv sigaction stat syscall sysconf unlink unsetenv"""


def portable_sources():
    """Each file's name, and its text without comments."""
    folders = {path.parent for path in SOURCE.glob("*/CMakeLists.txt")}
    for folder in sorted(folder for folder in folders if folder.name not in NOT_PORTABLE):
        for path in sorted(folder.rglob("*.[ch]")):
            name = path.relative_to(SOURCE)
            if not {"linux", "windows"} & set(name.parts):
                yield str(name), re.sub(r"(?s)/\*.*?\*/", "", path.read_text())


def test_portable_files_include_no_header_of_the_system():
    included = [
        (name, header)
        for name, text in portable_sources()
        for header in re.findall(r"#\s*include <(.*)\.h>", text)
    ]
    allowed = "|".join([*ISO_C.split(), *COMPILER.split(), LIBRARIES, *EXCEPTIONS])
    assert [found for found in included if not re.fullmatch(allowed, found[1])] == []
    assert EXCEPTIONS.keys() <= {header for _, header in included}


def test_portable_files_do_not_reach_into_a_systems_folder():
    reaches = r'#\s*include ".*\b(linux|windows)/|__linux__|_WIN32|__MINGW|[":]/proc/'
    assert [name for name, text in portable_sources() if re.search(reaches, text)] == []


def test_portable_files_make_no_call_to_the_system():
    call = rf"(?<![\w.>])({'|'.join(SYSTEM_CALLS.split())}|pthread_\w+)\("
    calls = [
        (name, function)
        for name, text in portable_sources()
        for function in re.findall(call, re.sub(r'"(\\.|[^"\\\n])*"', "", text))
    ]
    assert calls == []
