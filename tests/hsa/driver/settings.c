/* The machine that the STUB_ variables ask for. */
#include "tests/hsa/driver/driver.h"

unsigned setting(const char *name, const char *fallback) {
  return (unsigned)strtoul(variable_or(name, fallback), NULL, 10);
}

bool fault(const char *name) {
  return strcmp(variable_or("STUB_FAULT", ""), name) == 0;
}

unsigned gpu_count(void) {
  unsigned count = setting("STUB_GPUS", "1");
  if (count > MOST_GPUS)
    give_up("STUB_GPUS is over %d", MOST_GPUS);
  return count;
}

/* The last two digits of a name are hexadecimal, and the others decimal. */
unsigned gfx_version(void) {
  unsigned digits = (unsigned)strtoul(variable_or("STUB_GFX", "906"), NULL, 16);
  unsigned major = (digits >> 12) * 10 + (digits >> 8 & 0xf);
  return major * 10000 + (digits >> 4 & 0xf) * 100 + (digits & 0xf);
}

unsigned node_of(uint32_t gpu_id) {
  unsigned node = gpu_id - GPU_ID_BASE;
  return node <= gpu_count() ? node : 0;
}
