/* Evaluates the field at probes that the host moves. Each probe's position is sent by a copy of its
   own; the fix sends them all in one.

   cause: transfers
   library: none
*/
#include "_setup.h"

enum { PROBES = 2048, CHARGES = 512, STEPS = 18 };

static const char source[] =
    "kernel void field(global const float4 *probes, global const float4 *charges,\n"
    "                  global float *dose) {\n"
    "  float sum = 0;\n"
    "  for (int j = 0; j < 512; j++) {\n"
    "    float3 d = probes[get_global_id(0)].xyz - charges[j].xyz;\n"
    "    sum += charges[j].w * rsqrt(dot(d, d) + 0.01f);\n"
    "  }\n"
    "  dose[get_global_id(0)] += sum;\n"
    "}\n";

static float probes[PROBES * 4], charges[CHARGES * 4], dose[PROBES];

static void send(cl_mem to, size_t first, size_t count) {
  size_t at = first * sizeof(cl_float4), size = count * sizeof(cl_float4);
  const float *from = &probes[first * 4];
  check(clEnqueueWriteBuffer(queue, to, CL_TRUE, at, size, from, 0, NULL, NULL)); /* cause */
}

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_kernel field = build_kernel(source, "field");
  fill_randomly(probes, PROBES * 4);
  fill_randomly(charges, CHARGES * 4);
  cl_mem positions = buffer_of(probes, sizeof probes), doses = buffer_of(dose, sizeof dose);
  set_buffer(field, 0, positions);
  set_buffer(field, 1, buffer_of(charges, sizeof charges));
  set_buffer(field, 2, doses);

  size_t count = PROBES;
  for (int step = 0; step < STEPS; step++) {
    for (size_t i = 0; i < PROBES; i++) {
      probes[i * 4] += 0.01f * (probes[i * 4 + 1] - 0.5f);
      if (slow)
        send(positions, i, 1); /* cause */
    }
    if (!slow)
      send(positions, 0, PROBES);
    check(clEnqueueNDRangeKernel(queue, field, 1, NULL, &count, NULL, 0, NULL, NULL));
  }

  check(clEnqueueReadBuffer(queue, doses, CL_TRUE, 0, sizeof dose, dose, 0, NULL, NULL));
  printf("checksum %.6g\n", sum_of(dose, PROBES));
}
