/* A loader thread sleeps on simulated storage for each block, but the wait is hidden behind the
 * previous block's kernel.
 *
 * cause: none
 * library: none
 */
#include "../_setup.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static const char *src = "kernel void digest(global const uint *a, global uint *acc) {\n"
                         "  int i = get_global_id(0);\n"
                         "  uint x = a[i];\n"
                         "  for (int j = 0; j < 700; j++)\n"
                         "    x = (x ^ (x >> 13)) * 1664525u + j;\n"
                         "  acc[i] ^= x;\n"
                         "}\n";
enum { N = 32768, BLOCKS = 32 };
static cl_uint slot[2][N];
static sem_t empty, full;
static useconds_t latency;

static void *loader(void *unused) {
  (void)unused;
  for (int b = 0; b < BLOCKS; b++) {
    sem_wait(&empty);
    usleep(latency);
    for (int i = 0; i < N; i++)
      slot[b & 1][i] = (cl_uint)(b * N + i);
    sem_post(&full);
  }
  return NULL;
}

int main(int argc, char **argv) {
  bool slow = set_up(argc, argv);
  cl_program prog = clCreateProgramWithSource(context, 1, &src, NULL, NULL);
  check(clBuildProgram(prog, 1, &device, "", NULL, NULL));
  size_t n = N, local = 64;
  static cl_uint h[N];
  cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY, sizeof h, NULL, NULL);
  cl_mem acc = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof h, h, NULL);
  cl_kernel k = clCreateKernel(prog, "digest", NULL);
  clSetKernelArg(k, 0, sizeof in, &in);
  clSetKernelArg(k, 1, sizeof acc, &acc);
  latency = slow ? 8000 : 6000;
  sem_init(&empty, 0, 2);
  sem_init(&full, 0, 0);
  pthread_t t;
  pthread_create(&t, NULL, loader, NULL);
  for (int b = 0; b < BLOCKS; b++) {
    sem_wait(&full);
    void *m = clEnqueueMapBuffer(queue, in, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, sizeof h, 0,
                                 NULL, NULL, NULL);
    memcpy(m, slot[b & 1], sizeof h);
    clEnqueueUnmapMemObject(queue, in, m, 0, NULL, NULL);
    sem_post(&empty);
    clEnqueueNDRangeKernel(queue, k, 1, NULL, &n, &local, 0, NULL, NULL);
  }
  pthread_join(t, NULL);
  clEnqueueReadBuffer(queue, acc, CL_TRUE, 0, sizeof h, h, 0, NULL, NULL);
  double sum = 0;
  for (int i = 0; i < N; i++)
    sum += h[i];
  printf("checksum %.0f\n", sum);
  return 0;
}
