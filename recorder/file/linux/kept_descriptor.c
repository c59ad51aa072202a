#include "recorder/file/kept_descriptor.h"

#include "base/macros.h"

#include <fcntl.h>
#include <unistd.h>

enum {
  SAMPLES = 16,
  SLOW_NS = 250000,
  /* Out of the way of the numbers that the program gets. */
  LOWEST_NUMBER = 512,
  /* The descriptor's position, which pwrite leaves alone, marks it as ours. */
  MARK = 0x67746170,
};

static struct {
  int descriptor;
  unsigned samples;
  uint64_t fastest_ns;
} kept = {-1, 0, UINT64_MAX};

int kept_descriptor(void) {
  if (kept.descriptor >= 0 && lseek(kept.descriptor, 0, SEEK_CUR) != MARK)
    kept.descriptor = -1;
  return kept.descriptor;
}

void kept_descriptor_note_closing(uint64_t ns) {
  kept.samples += kept.samples < SAMPLES;
  kept.fastest_ns = MIN(kept.fastest_ns, ns);
}

void kept_descriptor_offer(int descriptor) {
  if (kept.samples == SAMPLES && kept.fastest_ns > SLOW_NS &&
      lseek(descriptor, MARK, SEEK_SET) == MARK)
    kept.descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, LOWEST_NUMBER);
}

void kept_descriptor_drop(void) {
  if (kept_descriptor() >= 0)
    close(kept.descriptor);
  kept.descriptor = -1;
}
