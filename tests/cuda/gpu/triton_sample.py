import triton
import triton.language as tl


@triton.jit
def doubles(values, size: tl.constexpr):
    places = values + tl.arange(0, size)
    tl.store(places, tl.load(places) * 2)
