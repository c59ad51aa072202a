"""A call's time of day is right, even if its process lost the CPU while it read the clocks."""

import pytest

from block_harness import PRELUDE, run_python
from harness import Report, by_variable, compile_c, events

pytestmark = pytest.mark.uninstrumented

EVERY_OTHER_READING_IS_LATE = """
#define _GNU_SOURCE
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
int clock_gettime(clockid_t clock, struct timespec *now) {
  static _Thread_local int readings;
  if (clock == CLOCK_REALTIME && readings++ % 2 == FIRST_LATE)
    usleep(200000);
  return (int)syscall(SYS_clock_gettime, clock, now);
}
"""
# The coarse clock has the same time of day, in steps of at most 10 ms, and is never made late.
TIMED_LAUNCH = """
CLOCK_REALTIME_COARSE = 5
def timed_launch():
    launch()
    began = time.clock_gettime_ns(CLOCK_REALTIME_COARSE)
    launch()
    print(began, time.clock_gettime_ns(CLOCK_REALTIME_COARSE))
"""
MARGIN_NS = 50_000_000


@pytest.fixture(params=[0, 1])
def late_readings(request):
    flags = "-shared", "-fPIC", f"-DFIRST_LATE={request.param}"
    return {"LD_PRELOAD": compile_c("late.so", EVERY_OTHER_READING_IS_LATE, *flags)}


def assert_last_call_is_on_time(done):
    began, ended = map(int, done.stdout.split())
    recorded = Report("out")["start_unix_ns"] + events("call")[-1]["start_ns"]
    assert began - MARGIN_NS < recorded < ended + MARGIN_NS


def test_in_a_whole_run(late_readings):
    prelude = PRELUDE.replace("import gputap\n", "") + TIMED_LAUNCH
    done = run_python("timed_launch()", prelude=prelude, env=late_readings | by_variable())
    assert_last_call_is_on_time(done)


def test_in_a_block(late_readings):
    program = "launch()\nwith gputap.profile('out'):\n    timed_launch()\n"
    done = run_python(program, prelude=PRELUDE + TIMED_LAUNCH, env=late_readings)
    assert_last_call_is_on_time(done)
