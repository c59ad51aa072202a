// An ordinary HIP program. It prints the time that its events give for five launches.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                                                                \
  if ((call) != hipSuccess)                                                                        \
  std::abort()

template <typename Number> __global__ void saxpy(Number a, const Number *x, Number *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] += a * x[i];
}

int main() {
  static float host[1 << 18];
  float *x = nullptr;
  float *y = nullptr;
  hipEvent_t start, end;
  CHECK(hipMalloc(&x, sizeof host));
  CHECK(hipMalloc(&y, sizeof host));
  CHECK(hipMemcpy(x, host, sizeof host, hipMemcpyHostToDevice));
  CHECK(hipMemset(y, 0, sizeof host));
  CHECK(hipEventCreate(&start));
  CHECK(hipEventCreate(&end));
  CHECK(hipEventRecord(start));
  for (int launch = 0; launch < 5; launch++)
    saxpy<<<16, 256>>>(2.0f, x, y);
  CHECK(hipEventRecord(end));
  CHECK(hipDeviceSynchronize());
  float ms = 0;
  CHECK(hipEventElapsedTime(&ms, start, end));
  CHECK(hipMemcpy(host, y, sizeof host, hipMemcpyDeviceToHost));
  std::printf("elapsed %.0f\n", ms * 1e6);
}
