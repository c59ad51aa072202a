/* The sources and binaries that `run --code` kept. Their bytes stay on disk until asked for. */
#pragma once

#include "merge/profile.h"

struct code {
  uint64_t id;
  enum gtap_code_kind kind;
  uint64_t length;
  const char *kernels; /* with `;` between; NULL until an ELF file has been looked into */
  struct source *source;
  size_t first_chunk;
};

extern const char *const code_kind_names[GTAP_CODE_KIND_COUNT];

void code_take(struct profile *profile, struct chunk *chunk, const struct record *record);

/* `length` bytes and a zero, to be freed; NULL if part of it was lost. */
char *code_load(const struct code *code);

/* `symbol` is the kernel's name as the runtime gave it. */
bool code_has_kernel(struct profile *profile, struct code *code, const char *symbol);
/* That name for a kernel of the reports; NULL if there is no such kernel. */
const char *kernel_symbol(const struct profile *profile, const char *name);
