"""Token ids are counted in a Python loop before each small tinygrad step while the device idles.

cause: host
library: tinygrad
"""

import sys

import numpy as np
from tinygrad import Tensor, TinyJit

slow = sys.argv[1] == "slow"
VOCAB = 256
rng = np.random.default_rng(5)
weights = Tensor(rng.integers(0, 4, (VOCAB, 8)).astype(np.float32)).realize()


@TinyJit
def project(bag):
    return (bag @ weights).realize()


def bag_of_words(tokens):
    if not slow:
        return np.bincount(tokens, minlength=VOCAB).astype(np.float32)
    bag = np.zeros(VOCAB, np.float32)
    for token in tokens:  # cause
        bag[token] += 1  # cause
    return bag


total = 0
for _ in range(30):
    bag = bag_of_words(rng.integers(0, VOCAB, 200_000))  # cause
    total += int(project(Tensor(bag).realize()).numpy().sum())
print("checksum", total)
