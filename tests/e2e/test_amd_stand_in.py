"""The stand-in for AMD's driver, with no gputap. Other tests take what it says for the truth."""

import signal

import pytest

from harness import execute, printed
from hsa_harness import HSA_SCENARIOS, ROCM, device_log, stand_in


def alone(*arguments, status=0, **changes):
    env = stand_in(STUB_LOG="log", **changes)
    return execute(HSA_SCENARIOS, *arguments, env=env, status=status)


def test_barriers_hold_kernels_back_and_the_log_has_their_order():
    assert printed(alone("device_orders").stdout, "cell") == [["1"], ["33"], ["1026"]]
    queue = device_log()[-1][0]
    assert [" ".join(words) for number, *words in device_log() if number == queue] == [
        "dispatch 1",
        "barrier",
        "dispatch 2",
        "barrier-value",
        "dispatch 3",
        "priority 15" if ROCM.version < (6, 3) else "priority 11",
        "mask 100000003",
    ]


@pytest.mark.parametrize(("word", "said"), [(9, "packet type 9"), (7 << 16, "packet format 7")])
def test_an_unknown_packet_ends_the_program(word, said):
    assert said in alone("device_meets", word, status=-signal.SIGABRT).stderr


@pytest.mark.parametrize("chip", [ROCM.chip, "1201" if ROCM.is_tree else "1030"])
def test_copies_reach_locked_memory_at_another_address(chip):
    output = alone("device_copies", 1, STUB_GPUS=2, STUB_GFX=chip, HSA_USE_SVM=0).stdout
    assert (printed(output, "arrived"), printed(output, "elsewhere")) == ([["60"]], [["1"]])
    assert sum(int(line[2]) for line in device_log() if line[1] == "copy") >= (3 << 20) + 60


def test_a_gpu_s_memory_runs_out_and_comes_back():
    alone("device_fills_up")
