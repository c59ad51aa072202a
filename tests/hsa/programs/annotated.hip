// Three launches, each in a ROCTX range.
#include <hip/hip_runtime.h>

extern "C" int roctxRangePushA(const char *name);
extern "C" int roctxRangePop();

__global__ void idle() {}

int main() {
  if (hipFree(nullptr) != hipSuccess)
    return 1;
  for (int step = 0; step < 3; step++) {
    roctxRangePushA("step");
    idle<<<1, 64>>>();
    roctxRangePop();
  }
  return hipDeviceSynchronize();
}
