"""The lines that gputap names in programs that are built on other people's frameworks."""

import os
from pathlib import Path

import pytest

from harness import Report, execute, profile

RUNTIMES = Path(os.environ.get("TEST_RUNTIMES", "build/runtimes")).resolve()

TINYGRAD = """from tinygrad import Context, Tensor, nn
layer = nn.Linear(16, 4)
optimizer = nn.optim.SGD(nn.state.get_parameters(layer))
x = Tensor.ones(8, 16).contiguous().realize()
with Context(TRAINING=1):
    for _ in range(20):
        optimizer.zero_grad()
        loss = layer(x).square().mean().backward()
        optimizer.step()
        loss.item()
"""
TRANSFORMS = """import numpy, pyopencl, pyopencl.array, pyvkfft.fft
queue = pyopencl.CommandQueue(pyopencl.create_some_context(False))
line = pyopencl.array.to_device(queue, numpy.arange(256).astype("complex64"))
for _ in range(7):
    pyvkfft.fft.fftn(line, line)
    pyvkfft.fft.ifftn(line, line)
    queue.finish()
"""
TORCH = """import sys, time, torch
class Rows(torch.utils.data.Dataset):
    def __len__(self): return 200
    def __getitem__(self, at):
        time.sleep(0.02)
        return torch.ones(8)
if __name__ == "__main__":
    model = torch.nn.Linear(8, 1)
    loader = torch.utils.data.DataLoader(Rows(), 10, num_workers=2, multiprocessing_context=sys.argv[1])
    for rows in loader:
        with torch.cuda.nvtx.range("step"):
            model(rows).sum().backward()
"""
BOOST = """#include <boost/compute.hpp>
namespace compute = boost::compute;
int main() {
  auto queue = compute::system::default_queue();
  compute::vector<float> numbers(1000, queue.get_context());
  for (int step = 0; step < 3; step++) {
    compute::iota(numbers.begin(), numbers.end(), 0, queue);
    compute::transform(numbers.begin(), numbers.end(), numbers.begin(), compute::sqrt<float>(), queue);
    queue.finish();
  }
}
"""


def run_python(source, packages, *arguments, **variables):
    Path("job.py").write_text(source)
    env = {"PYTHONPATH": RUNTIMES / packages, **variables}
    return profile("/usr/bin/python3", "job.py", *arguments, env=env)


def by_line(report, field, name="job.py"):
    """Objects that live until the interpreter ends may wait at no line."""
    assert {Path(row["file"]).name for row in report["lines"] if row["function"]} == {name}
    return {row["line"]: row[field] for row in report["lines"] if row[field]}


def test_a_tinygrad_training_loop():
    report = run_python(TINYGRAD, "frameworks", DEV="CL")
    report.only()
    launches = by_line(report, "launches")
    assert set(launches) <= {4, 9, 10}
    assert launches[9] >= 20
    assert sum(launches.values()) == sum(report.kernels.values())
    assert by_line(report, "waits")[10] >= 20
    assert report["lines"][0]["text"] == "optimizer.step()"

    inside = Report("out", "--own-code", "tinygrad")["lines"]
    assert {"/tinygrad/" in row["file"] for row in inside if row["launches"]} == {True}


def test_a_pyopencl_library():
    report = run_python(TRANSFORMS, "wheels")
    assert by_line(report, "launches") == {5: 7, 6: 7}
    assert by_line(report, "waits")[7] == 7


@pytest.mark.parametrize("start", ["fork", "spawn", "forkserver"])
def test_pytorch_with_ranges_and_workers(start):
    report = run_python(TORCH, "frameworks", start)
    assert report.counts("ranges") == {"step": 20}
    host_ns = by_line(report, "host_ns")
    assert host_ns[5] >= 0.9 * 200 * 20e6
    # The workers were forked at that line, and their time is not its time.
    assert 0 < host_ns[10] < report["launches"][0]["wall_ns"]


@pytest.mark.uninstrumented
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_boost_compute(level):
    Path("job.cpp").write_text(BOOST)
    execute("g++", "-g", level, "job.cpp", "-o", "job", "-lOpenCL")
    report = profile("./job")
    assert by_line(report, "launches", "job.cpp") == {7: 3, 8: 3}
    assert by_line(report, "waits", "job.cpp") == {9: 3}
