"""torch_sample.py train|triton|launches [--torch-profiler]: PyTorch programs for a real GPU."""

import contextlib
import sys
import time

import torch


def train():
    model = torch.nn.Sequential(
        torch.nn.Linear(1024, 2048), torch.nn.ReLU(), torch.nn.Linear(2048, 10)
    ).cuda()
    optimiser = torch.optim.SGD(model.parameters(), lr=0.01)
    data = torch.utils.data.TensorDataset(torch.randn(4096, 1024), torch.randint(10, (4096,)))
    for inputs, labels in torch.utils.data.DataLoader(data, batch_size=512, num_workers=2):
        with torch.cuda.nvtx.range("step"):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(model(inputs.cuda()), labels.cuda()).backward()
            optimiser.step()


def triton():
    from triton_sample import doubles

    values = torch.ones(1024, device="cuda")
    for _ in range(7):
        doubles[(1,)](values, 1024)


def launches():
    value = torch.zeros(1, device="cuda").add_(1)
    torch.cuda.synchronize()
    start = time.perf_counter_ns()
    for _ in range(10000):
        value.add_(1)
    torch.cuda.synchronize()
    print("ns", (time.perf_counter_ns() - start) / 10000)


def main():
    torch.manual_seed(0)
    profiler = (
        torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA])
        if sys.argv[2:]
        else None
    )
    with profiler or contextlib.nullcontext():
        {"train": train, "triton": triton, "launches": launches}[sys.argv[1]]()
        torch.cuda.synchronize()
    if profiler and sys.argv[1] == "train":
        on_device = [event for event in profiler.events() if event.device_type.name == "CUDA"]
        kernels = [event for event in on_device if not event.name.startswith(("Memcpy", "Memset"))]
        print("count", len(kernels))
        print("ns", sum(event.time_range.elapsed_us() for event in kernels) * 1000)


if __name__ == "__main__":
    main()
