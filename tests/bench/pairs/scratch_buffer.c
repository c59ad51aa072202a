/* Filters a long signal again and again. The filter makes a cleared scratch buffer at each call,
   and releases it; the fix keeps one.

   cause: objects
   library: none
*/
#include "_setup.h"

enum { SAMPLES = 10 << 20, PASSES = 100 };

static const char source[] = "kernel void blur(global const float *in, global float *out) {\n"
                             "  size_t i = get_global_id(0) + 1;\n"
                             "  out[i] = 0.25f * in[i - 1] + 0.5f * in[i] + 0.25f * in[i + 1];\n"
                             "}\n";

static float samples[SAMPLES + 2], zeros[SAMPLES + 2];

static cl_mem make_scratch(void) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL); /* cause */
}

static void apply(cl_kernel blur, cl_mem in, cl_mem out) {
  size_t count = SAMPLES;
  set_buffer(blur, 0, in);
  set_buffer(blur, 1, out);
  check(clEnqueueNDRangeKernel(queue, blur, 1, NULL, &count, NULL, 0, NULL, NULL));
}

static void filter(cl_kernel blur, cl_mem signal, cl_mem kept) {
  cl_mem scratch = kept ? kept : make_scratch(); /* cause */
  apply(blur, signal, scratch);
  apply(blur, scratch, signal);
  check(clFinish(queue));
  if (!kept)
    check(clReleaseMemObject(scratch)); /* cause */
}

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_kernel blur = build_kernel(source, "blur");
  fill_randomly(samples, SAMPLES + 2);
  cl_mem signal = buffer_of(samples, sizeof samples);

  cl_mem kept = slow ? NULL : make_scratch();
  for (int pass = 0; pass < PASSES; pass++)
    filter(blur, signal, kept);

  check(clEnqueueReadBuffer(queue, signal, CL_TRUE, 0, sizeof samples, samples, 0, NULL, NULL));
  printf("checksum %.6g\n", sum_of(samples, SAMPLES));
}
