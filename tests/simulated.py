"""Plays a program on an imagined host and device, and writes the profile that it would give.

It works forwards from what the program does, so a test can play the fixed program too, and compare
its time with what gputap promised. Each action is at a line of train.py."""

import collections
from contextlib import contextmanager

from crafted_host import RUNNING, Launcher, Program

import crafted as c

US, MS = 1000, 10**6
CALL, LATENCY, HANDOFF, WAKE = 20 * US, 30 * US, 2 * US, 25 * US
SAMPLE_PERIOD = 10 * MS + 7 * US
KERNEL, UPLOAD, DOWNLOAD = 1, 2, 3
WRITE, FINISH, BUILD, BINARY, NEW_QUEUE, NEW_BUFFER = range(2, 8)
SIGNAL_FIELD = 20


def at(line, function="step"):
    return [("<module>", "/work/train.py", 99), (function, "/work/train.py", line)]


class Simulation:
    def __init__(self, sampled=True, **header):
        self.program, self.launcher = Program(kernels=(), **header), Launcher(**header)
        self.program.describe(
            (c.FUNCTION, WRITE, "transfer", "host:pointer", 8),
            (c.FUNCTION, FINISH, "finish", "", c.WAITS),
            (c.FUNCTION, BUILD, "build", "", 32),
            (c.FUNCTION, BINARY, "clGetProgramInfo", "", 0),
            (c.FUNCTION, NEW_QUEUE, "new_queue", "", 1, "queue"),
            (c.FUNCTION, NEW_BUFFER, "new_buffer", "", 1, "memory"),
        )
        self.thread = self.program.pid
        self.sampled_threads = collections.defaultdict(
            lambda: self.launcher.thread(self.program.pid, self.thread)
        )
        self.now, self.next_sample = 0, 0 if sampled else 2**62
        self.busy_until = collections.defaultdict(int)
        self.ends, self.kernels = {}, {}
        self.records, self.samples = collections.defaultdict(list), []

    @property
    def wall(self):
        return max(self.now, *self.busy_until.values())

    def work(self, line, ns, function="step", state=RUNNING, inside=()):
        self.now += round(ns)
        while self.next_sample < self.now:
            stack = self.launcher.stack([*at(line, function), *inside])
            thread = self.sampled_threads[self.thread]
            self.samples.append((c.SAMPLE, self.next_sample, SAMPLE_PERIOD, thread, stack, state))
            self.next_sample += SAMPLE_PERIOD

    def call(self, function, line, ns, *fields):
        self.records[self.thread].append((c.FIRST_CALL + function, self.now, round(ns), 0, *fields))
        self.work(line, ns)

    def command(self, line, ns, queue=1, after=None, held=0, blocking=False, **more):
        """Returns its event."""
        self.work(line, CALL)
        ready = max(self.busy_until[queue], self.ends.get(after, 0))
        start = max(self.now + LATENCY, ready + HANDOFF) + held
        address = more.pop("address", None)
        _, *records = self.program.launch_from(
            at(line), self.now, start, round(ns), queue=queue, thread=self.thread, **more
        )
        event = 0x1000 + self.program.commands
        self.busy_until[queue] = self.ends[event] = start + round(ns)
        in_call = self.ends[event] + WAKE - self.now if blocking else 5
        submission, completion = map(list, records)
        submission[2] = in_call
        for record in (submission, completion):
            record[3 + c.BLOCKING_FIELD], record[3 + SIGNAL_FIELD] = int(blocking), event
        self.records[self.thread] += [submission, completion]
        if after:
            self.records[self.thread].append((c.DEPENDENCY, self.now, 0, submission[3], after))
        self.call(WRITE if address else 0, line, in_call, address)
        return event

    def launch(self, line, name, ns, program=1, **more):
        if (name, program) not in self.kernels:
            self.kernels[name, program] = len(self.kernels) + 1
            self.program.describe(c.variant(len(self.kernels), name, program, ""))
        return self.command(line, ns, kernel=self.kernels[name, program], **more)

    def copy(self, line, kind, size, ns, blocking=True, **more):
        return self.command(line, ns, kernel=None, kind=kind, bytes=size, blocking=blocking, **more)

    def wait(self, line, event=None, queue=1):
        self.work(line, 2 * US)
        until = self.ends[event] if event else self.busy_until[queue]
        ns = until + WAKE - self.now if until > self.now else US
        what = [None, None, event, *[None] * 7] if event else [queue, *[None] * 9]
        self.records[self.thread].append(
            (c.WAIT, self.now, ns, *what, self.program.stack(at(line)))
        )
        self.call(FINISH, line, ns)

    def build(self, line, program, ns):
        stack = self.program.stack(at(line))
        self.work(line, US)
        fields = BUILD, 1, 0, "", None, 1000 + program, stack, program
        self.records[self.thread].append((c.BUILD, self.now, ns, *fields))
        self.call(BUILD, line, ns)

    @contextmanager
    def range(self, name):
        start = self.now
        yield
        record = (c.RANGE, start, self.now - start, name, c.NESTED, self.thread, start + 1)
        self.records[self.thread].append(record)

    @contextmanager
    def on_thread(self, thread):
        """The present thread waits for the other."""
        waiting, self.thread = self.thread, thread
        yield
        self.thread = waiting

    def save(self, directory="out"):
        for thread, records in self.records.items():
            records.sort(key=lambda record: record[1])
            for first in range(0, len(records), 4000):
                self.program.record(records[first : first + 4000], thread)
        self.program.save(directory)
        if self.samples:
            last = self.samples.pop()
            self.launcher.record([*self.samples, (last[0], last[1], self.now - last[1], *last[3:])])
            self.launcher.save(directory)
        return directory
