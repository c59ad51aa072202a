/* Stars attract each other. The host waits after every step, but the steps are so long that this
   costs nothing.

   cause: none
   library: none
*/
#include "_setup.h"

enum { STARS = 2048, STEPS = 200 };

static const char source[] =
    "kernel void move(global const float4 *old, global float4 *new, global float4 *speed) {\n"
    "  size_t i = get_global_id(0);\n"
    "  float3 pull = 0;\n"
    "  for (size_t j = 0; j < get_global_size(0); j++) {\n"
    "    float3 d = old[j].xyz - old[i].xyz;\n"
    "    float inverse = rsqrt(dot(d, d) + 0.01f);\n"
    "    pull += old[j].w * inverse * inverse * inverse * d;\n"
    "  }\n"
    "  speed[i].xyz += 1e-4f * pull;\n"
    "  new[i] = old[i] + 1e-4f * speed[i];\n"
    "}\n";

static float stars[STARS * 4], speeds[STARS * 4];

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_kernel move = build_kernel(source, "move");
  fill_randomly(stars, STARS * 4);
  cl_mem states[] = {buffer_of(stars, sizeof stars), buffer_of(stars, sizeof stars)};
  set_buffer(move, 2, buffer_of(speeds, sizeof speeds));

  size_t count = STARS;
  for (int step = 0; step < STEPS; step++) {
    set_buffer(move, 0, states[step % 2]);
    set_buffer(move, 1, states[1 - step % 2]);
    check(clEnqueueNDRangeKernel(queue, move, 1, NULL, &count, NULL, 0, NULL, NULL));
    if (slow)
      check(clFinish(queue));
  }

  cl_mem last = states[STEPS % 2];
  check(clEnqueueReadBuffer(queue, last, CL_TRUE, 0, sizeof stars, stars, 0, NULL, NULL));
  printf("checksum %.6g\n", sum_of(stars, STARS * 4));
}
