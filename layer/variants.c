#include "layer/variants.h"

#include "base/map.h"
#include "base/redaction.h"
#include "format/codec.h"
#include "layer/lock.h"

#include <stdlib.h>
#include <string.h>

struct program_variant {
  uint64_t code; /* a hash */
  char options[];
};

static struct map variants_by_program;

/* Without memory for it, the program's variant becomes unknown. */
static void remember(cl_program program, uint64_t code, const char *options) {
  char *safe = redact_text(options ? options : "");
  struct program_variant *variant = safe ? malloc(sizeof *variant + strlen(safe) + 1) : NULL;
  if (variant) {
    variant->code = code;
    memcpy(variant->options, safe, strlen(safe) + 1);
  }
  free(safe);
  if (layer_lock()) {
    free(map_take(&variants_by_program, (uintptr_t)program));
    if (variant && map_put(&variants_by_program, (uintptr_t)program, variant))
      variant = NULL;
    layer_unlock();
  }
  free(variant);
}

/* Returns its options as a new string, or NULL if the program is not known. */
static char *recall(cl_program program, uint64_t *code) {
  *code = GTAP_UNKNOWN;
  if (!layer_lock())
    return NULL;
  const struct program_variant *variant = map_get(&variants_by_program, (uintptr_t)program);
  char *options = variant ? strdup(variant->options) : NULL;
  if (variant)
    *code = variant->code;
  layer_unlock();
  return options;
}

void variant_from_source(cl_program program, cl_uint count, const char **strings,
                         const size_t *lengths) {
  uint64_t code = 0;
  for (cl_uint at = 0; at < count; at++)
    code = map_hash(code, strings[at], lengths && lengths[at] ? lengths[at] : strlen(strings[at]));
  remember(program, code, NULL);
}

void variant_from_binary(cl_program program, const void *bytes, size_t length) {
  remember(program, map_hash(0, bytes, length), NULL);
}

void variant_from_link(cl_program program, cl_uint count, const cl_program *inputs,
                       const char *options) {
  uint64_t code = 0;
  for (cl_uint at = 0; at < count; at++) {
    uint64_t input = 0;
    char *compiled_with = recall(inputs[at], &input);
    code = map_hash(code ^ input, compiled_with, compiled_with ? strlen(compiled_with) : 0);
    free(compiled_with);
  }
  remember(program, code, options);
}

uint64_t variant_code(cl_program program) {
  uint64_t code = 0;
  free(recall(program, &code));
  return code;
}

void variant_built(cl_program program, const char *options) {
  remember(program, variant_code(program), options);
}

const struct kernel_name *variant_intern(cl_kernel kernel, const char *name) {
  cl_program program = NULL;
  uint64_t code = 0;
  driver.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
  char *options = recall(program, &code);
  const struct kernel_name *interned = kernel_name_intern_variant(name, code, options);
  free(options);
  return interned;
}
