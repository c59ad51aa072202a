#include "layer/variants.h"

#include "base/map.h"
#include "base/redaction.h"
#include "format/codec.h"
#include "layer/lock.h"

#include <stdlib.h>
#include <string.h>

/* Hashes of what a program is made from. Each compilation replaces the headers. */
struct origin {
  uint64_t code;
  uint64_t headers;
};

struct program_variant {
  struct origin origin;
  char options[];
};

static struct map variants_by_program;

/* Without memory for it, the program's variant becomes unknown. */
static void remember(cl_program program, struct origin origin, const char *options) {
  char *safe = redact_text(options ? options : "");
  struct program_variant *variant = safe ? malloc(sizeof *variant + strlen(safe) + 1) : NULL;
  if (variant) {
    variant->origin = origin;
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
static char *recall(cl_program program, struct origin *origin) {
  *origin = (struct origin){.code = GTAP_UNKNOWN};
  if (!layer_lock())
    return NULL;
  const struct program_variant *variant = map_get(&variants_by_program, (uintptr_t)program);
  char *options = variant ? strdup(variant->options) : NULL;
  if (variant)
    *origin = variant->origin;
  layer_unlock();
  return options;
}

static uint64_t hash_of(struct origin origin) {
  return origin.code == GTAP_UNKNOWN ? GTAP_UNKNOWN : origin.code ^ origin.headers;
}

/* PyOpenCL ends a source with a random name, to keep the driver from using its cache. */
static uint64_t hash_source(uint64_t hash, const char *text, size_t length) {
  static const char mark[] = "\n\n__constant int pyopencl_defeat_cache_";
  const char *random_end = memmem(text, length, mark, sizeof mark - 1);
  return map_hash(hash, text, random_end ? (size_t)(random_end - text) : length);
}

void variant_from_source(cl_program program, cl_uint count, const char **strings,
                         const size_t *lengths) {
  uint64_t code = 0;
  for (cl_uint at = 0; at < count; at++)
    code =
        hash_source(code, strings[at], lengths && lengths[at] ? lengths[at] : strlen(strings[at]));
  remember(program, (struct origin){.code = code}, NULL);
}

void variant_from_binary(cl_program program, const void *bytes, size_t length) {
  remember(program, (struct origin){.code = map_hash(0, bytes, length)}, NULL);
}

void variant_from_link(cl_program program, cl_uint count, const cl_program *inputs,
                       const char *options) {
  uint64_t code = 0;
  for (cl_uint at = 0; at < count; at++) {
    struct origin input;
    char *compiled_with = recall(inputs[at], &input);
    code =
        map_hash(code ^ hash_of(input), compiled_with, compiled_with ? strlen(compiled_with) : 0);
    free(compiled_with);
  }
  remember(program, (struct origin){.code = code}, options);
}

uint64_t variant_code(cl_program program) {
  struct origin origin;
  free(recall(program, &origin));
  return hash_of(origin);
}

void variant_specialized(cl_program program, cl_uint id, const void *value, size_t size) {
  struct origin origin;
  char *options = recall(program, &origin);
  if (options) {
    origin.code = map_hash(map_hash(origin.code, &id, sizeof id), value, size);
    remember(program, origin, options);
  }
  free(options);
}

void variant_built(cl_program program, const char *options, cl_uint header_count,
                   const cl_program *headers, const char **header_names) {
  struct origin origin;
  free(recall(program, &origin));
  origin.headers = 0;
  for (cl_uint at = 0; at < header_count; at++)
    origin.headers = map_hash(origin.headers ^ variant_code(headers[at]), header_names[at],
                              strlen(header_names[at]));
  remember(program, origin, options);
}

const struct kernel_name *variant_intern(cl_kernel kernel, const char *name) {
  cl_program program = NULL;
  struct origin origin;
  driver.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
  char *options = recall(program, &origin);
  const struct kernel_name *interned = kernel_name_intern_variant(name, hash_of(origin), options);
  free(options);
  return interned;
}
