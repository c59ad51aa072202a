/* Calls only what even the stand-in for an old loader has, and lives long enough to be seen. */
#include <unistd.h>

int clGetPlatformIDs(unsigned room, void *platforms, unsigned *count);

int main(void) {
  unsigned count = 0;
  int status = clGetPlatformIDs(0, NULL, &count);
  usleep(200000);
  return status != 0;
}
