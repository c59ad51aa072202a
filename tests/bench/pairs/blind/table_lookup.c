/* Each query batch uploads the unchanged lookup table again and, less importantly, makes its
 * kernel object again.
 *
 * cause: transfers
 * library: none
 */
#include "../_setup.h"

static const char *src = "kernel void probe(global const uint *t, global uint *acc, uint b) {\n"
                         "  uint i = get_global_id(0);\n"
                         "  acc[i] += t[((i + b * 32768u) * 2654435761u) >> 9];\n"
                         "}\n";

static void upload(cl_mem m, const void *p, size_t bytes) {
  check(clEnqueueWriteBuffer(queue, m, CL_FALSE, 0, bytes, p, 0, NULL, NULL)); /* cause */
}

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_program prog = clCreateProgramWithSource(context, 1, &src, NULL, NULL);
  check(clBuildProgram(prog, 1, &device, "", NULL, NULL));
  size_t entries = 1 << 23, n = 32768;
  static cl_uint h[32768];
  cl_uint *table = malloc(entries * 4);
  for (size_t i = 0; i < entries; i++)
    table[i] = (cl_uint)(i % 251);
  cl_mem t = clCreateBuffer(context, CL_MEM_READ_ONLY, entries * 4, NULL, NULL);
  cl_mem acc = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof h, h, NULL);
  cl_uint batch = 0;
  do {
    if (slow || batch == 0)
      upload(t, table, entries * 4); /* cause */
    cl_kernel k = clCreateKernel(prog, "probe", NULL);
    clSetKernelArg(k, 0, sizeof t, &t);
    clSetKernelArg(k, 1, sizeof acc, &acc);
    clSetKernelArg(k, 2, sizeof batch, &batch);
    clEnqueueNDRangeKernel(queue, k, 1, NULL, &n, NULL, 0, NULL, NULL);
    clReleaseKernel(k);
    if (batch % 20 == 19)
      clFinish(queue);
  } while (++batch < 400);
  clEnqueueReadBuffer(queue, acc, CL_TRUE, 0, sizeof h, h, 0, NULL, NULL);
  double sum = 0;
  for (size_t i = 0; i < n; i++)
    sum += h[i];
  printf("checksum %.0f\n", sum);
  return 0;
}
