"""Reads rcprof's files by the rules of its own readers: nothing is quoted, and counts must hold."""

import html
import re
from pathlib import Path
from types import SimpleNamespace


def plain(word):
    return word.replace("&nbsp;", " ").replace("&comma;", ",")


def lines_of(path):
    *lines, last = Path(path).read_text().split("\n")
    assert not last
    return lines


class Table:
    """A .csv or .occupancy file."""

    def __init__(self, path):
        self.lines = lines_of(path)
        count = next(at for at, line in enumerate(self.lines) if not line.startswith("#"))
        self.pairs = [tuple(line[1:].lstrip().split("=", 1)) for line in self.lines[:count]]
        self.header = dict(self.pairs)
        self.columns, *rows = (
            [cell.strip() for cell in line.split(self.header["ListSeparator"])]
            for line in self.lines[count:]
        )
        self.rows = [dict(zip(self.columns, row, strict=True)) for row in rows]

    def __getitem__(self, column):
        return [row[column] for row in self.rows]


def read_call(line):
    """A slash or a star opens a comment, and the first parenthesis that closes ends the call."""
    text, *comment = re.split(r"[/*]", line, maxsplit=1)
    head, arguments = text.split("(", 1)
    result, _, name = head.rpartition("=")
    assert line.endswith(" )")
    assert line.count(")") == 1
    return SimpleNamespace(
        result=result.strip(),
        name=name.strip(),
        arguments=arguments.removesuffix(")").strip().split(";"),
        comment="".join(comment).strip("*/ )"),
        command=None,
        copy=None,
    )


def read_command(number, kind, *words):
    queued, submitted, start, end, queue = map(int, words[:5])
    command = SimpleNamespace(
        kind=kind,
        number=int(number),
        stages=[queued, submitted, start, end],
        ns=end - start,
        queue=(queue, words[5]),
        context=(int(words[6]), words[7]),
        device=words[8],
    )
    tail, number = words[9:], command.number
    if number <= 0x11F2:
        command.handle, command.kernel, command.global_size, command.local_size = tail
    elif number <= 0x11FC or number in (0x1201, 0x1202, 0x1203, 0x1207, 0x1208, 0x120A):
        [command.bytes] = map(int, tail)
    return command


def add_times(call, line):
    number, name, start, end, *rest = line.split()
    assert name == call.name
    call.number, call.start, call.end = int(number), int(start), int(end)
    if rest and name.startswith("hsa"):
        call.copy = list(map(int, rest))
    elif rest:
        call.command = read_command(*rest)


def read_kernel(line):
    name, handle, start, end, device, _, queue, *_ = line.split()
    int(handle, 16), int(queue)
    return SimpleNamespace(name=plain(name), start=int(start), end=int(end), device=device)


def read_blocks(lines):
    blocks = {}
    while lines:
        thread, count, *lines = lines
        assert int(count) <= len(lines)
        assert int(thread) not in blocks
        blocks[int(thread)], lines = lines[: int(count)], lines[int(count) :]
    return blocks


class Trace:
    def __init__(self, path):
        head, *parts = re.split(r"(?m)^=====(.*)=====\n", Path(path).read_text())
        pairs = (line.split("=", 1) for line in head.splitlines())
        self.header = {key.strip(): value.strip() for key, value in pairs}
        self.sections = {
            title: body.splitlines() for title, body in zip(parts[::2], parts[1::2], strict=True)
        }
        self.threads = {api: self.read_calls(api) for api in ("ocl", "hsa")}
        count, *self.packets = self.sections.get("hsa Kernel Timestamp Output", [0])
        assert int(count) == len(self.packets)
        self.kernels = [read_kernel(each) for each in self.packets if "KERNEL_DISPATCH" in each]

    def blocks(self, title):
        return read_blocks(self.sections.get(title, []))

    def read_calls(self, api):
        texts, times = (
            self.blocks(f"{api} API Trace Output"),
            self.blocks(f"{api} Timestamp Output"),
        )
        assert texts.keys() == times.keys()
        threads = {thread: list(map(read_call, lines)) for thread, lines in texts.items()}
        for thread, calls in threads.items():
            for call, line in zip(calls, times[thread], strict=True):
                add_times(call, line)
        return threads

    def calls(self, name="", api=None):
        threads = self.threads[api or ("hsa" if name.startswith("hsa") else "ocl")]
        return [call for calls in threads.values() for call in calls if name in ("", call.name)]


def read_page(path):
    titles, *rows = (
        [html.unescape(cell) for cell in re.findall(r"<t[hd]>([^<>]*)</t[hd]>", row)]
        for row in re.findall(r"<tr>(.*)</tr>", Path(path).read_text())
    )
    return [dict(zip(titles, row, strict=True)) for row in rows]
