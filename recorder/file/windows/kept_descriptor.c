/* None is kept: a handle that the program has closed cannot be told from a new one of its own. */
#include "recorder/file/kept_descriptor.h"

int kept_descriptor(void) {
  return -1;
}

void kept_descriptor_note_closing(uint64_t ns) {
  (void)ns;
}

void kept_descriptor_offer(int descriptor) {
  (void)descriptor;
}

void kept_descriptor_drop(void) {}
