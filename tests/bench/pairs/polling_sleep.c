/* Counts the points of Julia sets. The host polls for each result and sleeps 10 ms between polls,
   much longer than the work takes; the fix waits for the event.

   cause: host
   library: none
*/
#include "_setup.h"

#include <unistd.h>

enum { SIDE = 256, SETS = 200 };

static const char source[] =
    "kernel void julia(global float *inside, float angle) {\n"
    "  int i = get_global_id(0), n = 0;\n"
    "  float2 z = (float2)(i % 256, i / 256) / 80 - 1.6f;\n"
    "  float2 c = 0.7885f * (float2)(native_cos(angle), native_sin(angle));\n"
    "  for (; n < 60 && dot(z, z) < 4; n++)\n"
    "    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;\n"
    "  inside[i] = n / 60.0f;\n"
    "}\n";

static float image[SIDE * SIDE];

static bool is_done(cl_event event) {
  cl_int status;
  check(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
  return status <= CL_COMPLETE;
}

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_kernel julia = build_kernel(source, "julia");
  cl_mem inside = buffer_of(image, sizeof image);
  set_buffer(julia, 0, inside);

  size_t points = SIDE * SIDE;
  double area = 0;
  for (int set = 0; set < SETS; set++) {
    float angle = 6.283f * (float)set / SETS;
    cl_event read;
    check(clSetKernelArg(julia, 1, sizeof angle, &angle));
    check(clEnqueueNDRangeKernel(queue, julia, 1, NULL, &points, NULL, 0, NULL, NULL));
    check(clEnqueueReadBuffer(queue, inside, CL_FALSE, 0, sizeof image, image, 0, NULL, &read));
    check(clFlush(queue));
    if (slow) {
      while (!is_done(read)) /* cause */
        usleep(10000);       /* cause */
    } else {
      check(clWaitForEvents(1, &read));
    }
    check(clReleaseEvent(read));
    area += sum_of(image, points);
  }
  printf("checksum %.6g\n", area);
}
