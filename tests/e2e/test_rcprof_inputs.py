"""rcprof's files as its own writers lay them out, and as editors and spreadsheets leave them."""

from pathlib import Path

import pytest
from occupancy.rcprof_readers import Table, Trace, read_page

from harness import SCENARIOS, STUB, gputap, named, script


def rcprof(*arguments, **options):
    return gputap("rcprof", *arguments, **options)


def test_variables_as_a_shell_user_writes_them():
    lines = {
        'A="two words"  # why': "A=two words",
        "B='say \"hi\"'": 'B=say "hi"',
        "export C = 1 # why": "C=1",
        "D=a#b;c//d": "D=a#b;c//d",
        "E=#fff": "E=#fff",
        'F="a # b\\"c"': 'F=a # b"c',
        'set "G=1"': "G=1",
        "H= # nothing": "H=",
        "I # bare": "I=",
        "J=$PATH:/x": "J=$PATH:/x",
    }
    done = rcprof("-o", "out", "-pE", script("list", "\r\n".join(["; old", *lines])), "env")
    assert set(lines.values()) <= set(done.stdout.splitlines())
    assert done.stderr.count("is passed on as it is written") == 1


@pytest.mark.parametrize(
    "line",
    [
        *('A="hunter2', 'A="a" hunter2', "A: hunter2", "A hunter2"),
        *("export A=1 C=hunter2", "export A=1; export C=hunter2"),
    ],
)
def test_an_unclear_variable_starts_nothing(line):
    listed = script("list", f"B=1\n{line}")
    said = rcprof("-o", "out", "-pE", listed, "touch", "started", status=2).stderr
    assert "list:2: " in said
    assert "hunter2" not in said
    assert not Path("started").exists()


def test_lists_of_kernels_and_functions():
    kernels = script("kernels", f'"beta"  # the slow one\n{"x" * 5000}, none\n')
    rcprof("-o", "out", "-pK", kernels, SCENARIOS, "bursts", env=STUB)
    assert len(Table("out.csv").rows) == 20
    calls = script("calls", "clfinish clGetPlatformIDs; 'clCreateKernel' # noise")
    done = rcprof("-o", "out", "-tF", calls, SCENARIOS, "bursts", env=STUB)
    assert "knew no function" not in done.stderr
    trace = Trace("out.atp")
    assert trace.calls("clEnqueueNDRangeKernel")
    assert not any(map(trace.calls, ["clFinish", "clGetPlatformIDs", "clCreateKernel"]))


@pytest.fixture
def launch():
    """The titles of an .occupancy file, each with a figure of its own."""
    rcprof("-o", "out", "-O", SCENARIOS, "kernels", 1, env=STUB)
    figures = {title: str(100 + at) for at, title in enumerate(Table("out.occupancy").columns)}
    return figures | {"Kernel Name": "k<a,b>"}


def occupancy_page(text, row=0):
    rcprof("-P", script("in.occupancy", text), "--occupancyindex", row, "-o", "page.html")
    return {each["Variable"]: each["Value"] for each in read_page("page.html")}


@pytest.mark.parametrize(
    ("declared", "in_titles", "in_rows"),
    [";,;", ";;;", ",,,", ",;;", ";\t\t", "\t\t\t", ":::"],
)
def test_separators_of_an_occupancy_file(launch, declared, in_titles, in_rows):
    row = in_rows.join(cell.replace(",", "&comma;") for cell in launch.values())
    text = f"# ListSeparator={declared}\r\n{in_titles.join(launch)}\r\n{row} \r\n"
    assert occupancy_page(text) == launch


def test_an_occupancy_file_from_an_older_release(launch):
    titles, cells = list(launch)[:24], list(launch.values())[:24]
    text = f"{';'.join(titles).replace('WG-limited', 'WG limited')}\n{';'.join(cells)}\n"
    assert occupancy_page(text) == launch | dict.fromkeys(list(launch)[24:], "unknown")


def test_an_occupancy_file_from_a_spreadsheet(launch):
    titles, cells = (
        ",".join(f'"{cell}"' for cell in reversed(list(row))) for row in (launch, launch.values())
    )
    text = f'\ufeff"# ListSeparator=;",,\rMy run\r{titles.upper()},\r,,,\r1,2\r{cells},\r'
    assert occupancy_page(text, row=1) == launch


def test_a_row_that_does_not_fit_its_titles_is_refused(launch):
    script("in.occupancy", f"{','.join(launch)}\n{','.join(launch.values())}\n1,2\n")
    for row, said in enumerate(["more cells than there are titles", "is cut short"]):
        words = ["-P", "in.occupancy", "--occupancyindex", row, "-o", "page.html"]
        assert said in rcprof(*words, status=1).stderr


def test_keyed_figures():
    page = occupancy_page('kernelname = "k"\nOCCUPANCY = 80 # percent\n')
    assert page == {"Kernel Name": "k", "Kernel occupancy": "80"}
    twice = script("twice", "Occupancy=1\nOccupancy=2")
    assert "two values for Occupancy" in rcprof("-P", twice, "-o", "x.html", status=1).stderr


def padded(*fields):
    """As rcprof does: to a width, with nothing after a field that fills it."""
    return "".join(str(text).ljust(width) for text, width in fields)


def call(name, start, end):
    return padded((1, 5), (name, 45), (start, 21), (end, 21))


def enqueue(name, kind, start, end, device):
    times = [(time, 21) for time in (start, start, start, end)]
    places = [(0, 10), ("0x1", 25), (0, 10), ("0x2", 25), (device, 30)]
    return call(name, 1000, 2000) + padded((kind, 8), ("CL_COMMAND", 40), *times, *places)


def kernel(name, start, end, device="Tonga"):
    head = enqueue("clEnqueueNDRangeKernel", 0x11F0, start, end, device)
    return f"{head}{'0x3':25}{name}      {{64,2}}     {{NULL}}        "


LONG_DEVICE = "A_device_with_a_name_of_over_30_letters"
LONG_CALL = "hsa_amd_profiling_convert_tick_to_system_domain"
COPY = "( dst=0x1;dst_agent={handle=1};src=0x2;src_agent={handle=2};size=4096;n=0 )"
TRACE = [
    "TraceFileVersion=3.2",
    "=====ocl API Trace Output=====",
    *(7, 1, "CL_SUCCESS = clGetEventInfo ( 0x4;4 /*50 consecutive calls*/ )"),
    "=====ocl Timestamp Output=====",
    *(7, 6, call("clGetEventInfo", 1000, 501000)),
    kernel("a", 1000, 3000),
    kernel("b", 1000, 5000, LONG_DEVICE),
    kernel("c", 1000, 7000, ""),
    kernel("never_ran", 0, 0),
    enqueue("clEnqueueReadBuffer", 0x11F3, 1000, 2000, "Tonga") + "1048576",
    "=====hsa API Trace Output=====",
    *(7, 3, "HSA_STATUS_SUCCESS = hsa_init (  )"),
    "HSA_STATUS_SUCCESS = hsa_amd_memory_async_copy_rect ( dst=0x1 )",
    f"HSA_STATUS_SUCCESS = hsa_amd_memory_async_copy {COPY}",
    "=====hsa Timestamp Output=====",
    *(7, 3, call(LONG_CALL, 1000, 4000)),
    call("hsa_amd_memory_async_copy_rect", 1, 2) + padded((1000, 21), (3000, 21)),
    call("hsa_amd_memory_async_copy", 1, 2) + padded((1000, 21), (2000, 21)),
    "=====hsa Kernel Timestamp Output=====",
    *(2, padded(("d", 50), ("0x5", 21), (1000, 21), (9000, 21), ("gfx803", 64)), ""),
]


def summary_pages(text):
    said = rcprof("-Ta", script("in.atp", text)).stderr
    assert "1 record has no valid times" in said
    assert "leave out 1 copy of a rectangle" in said
    return {path.name.split(".")[1]: read_page(path) for path in Path().glob("in.*.html")}


def test_a_trace_with_the_quirks_of_rcprof_s_writer():
    pages = summary_pages("".join(f"{line}\n" for line in TRACE))
    assert [list(row.values())[:4] for row in pages["CLKernelSummary"]] == [
        ["c", "unknown", "1", "0.00600"],
        ["b", LONG_DEVICE, "1", "0.00400"],
        ["a", "Tonga", "1", "0.00200"],
    ]
    polls = named(pages["CLAPISummary"], "API Name")["clGetEventInfo"]
    assert list(polls.values())[3:] == ["50", "0.01000", "NA", "NA"]
    assert pages["CLDataTransferList"][0]["Transfer Size(bytes)"] == "1048576"
    assert named(pages["HSAAPISummary"], "API Name")[LONG_CALL]["Max Time(ms)"] == "0.00300"
    assert [row["Transfer Size(bytes)"] for row in pages["HSADataTransferList"]] == ["4096"]
    assert pages["HSAKernelSummary"][0]["Total Time(ms)"] == "0.00800"


@pytest.mark.parametrize("ending", [" \t\n", "\r", "\r\n\r\n", "\xa0\r\n  "])
def test_an_untidy_trace_reads_like_a_clean_one(ending):
    clean = summary_pages("".join(f"{line}\n" for line in TRACE))
    for path in Path().glob("*.html"):
        path.unlink()
    assert summary_pages("\ufeff" + "".join(f"{line}{ending}" for line in TRACE)) == clean


def test_a_trace_that_cannot_be_read_says_why():
    text = "".join(f"{line}\n" for line in TRACE)
    script("wide.atp", text.encode("utf-16"))
    script("cut.atp", text[: text.index("{64,2}")])
    Path("folder.atp").mkdir()
    for name, said in (("wide", "save it as UTF-8"), ("cut", "line 10 "), ("folder", "directory")):
        assert said in rcprof("-Ta", f"{name}.atp", status=1).stderr
