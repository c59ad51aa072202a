/* Lays the tables out anew, and loads the tools. */
#include "base/environment.h"
#include "tests/hsa/newer/mock.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

EXPORTED bool OnLoad(const struct root *old, uint64_t version, uint64_t failed_count,
                     const char *const *failed_names);
EXPORTED void OnUnload(void);

enum { OLD_AMD_SLOTS = 48, SLOTS_7 = 76, SLOTS_10 = 91, MOST_SLOTS = 92, MOST_TOOLS = 8 };

any_function old_functions[CORE_SLOTS + OLD_AMD_SLOTS];
static struct table *amd;
static void *tools[MOST_TOOLS];
static size_t tool_count;

void die(const char *why) {
  fprintf(stderr, "newer runtime: %s\n", why);
  abort();
}

static uint32_t table_bytes(size_t slots) {
  return (uint32_t)(sizeof(struct table) + slots * sizeof(any_function));
}

any_function newer_slot(unsigned slot) {
  if (!amd || table_bytes(slot) >= amd->bytes)
    die("this release has no such function");
  return amd->slots[slot];
}

static unsigned moved(unsigned old_slot) {
  return old_slot < 16 ? old_slot : old_slot < 47 ? old_slot + 2 : 52;
}

/* No function of the old table has more than ten arguments, and each fits an integer register. So
 * one shape of function can pass any call on to the new table. */
typedef uint64_t word;
#define FORWARDER(eights, ones)                                                                    \
  static word forward_##eights##ones(word a, word b, word c, word d, word e, word f, word g,       \
                                     word h, word i, word j) {                                     \
    any_function function = amd->slots[moved(8 * (eights) + (ones))];                              \
    return ((__typeof__(&forward_##eights##ones))function)(a, b, c, d, e, f, g, h, i, j);          \
  }
#define ITS_ADDRESS(eights, ones) (any_function) forward_##eights##ones,
#define EIGHT(X, n) X(n, 0) X(n, 1) X(n, 2) X(n, 3) X(n, 4) X(n, 5) X(n, 6) X(n, 7)
#define EACH_OLD_SLOT(X) EIGHT(X, 0) EIGHT(X, 1) EIGHT(X, 2) EIGHT(X, 3) EIGHT(X, 4) EIGHT(X, 5)
EACH_OLD_SLOT(FORWARDER)
static const any_function forwarders[OLD_AMD_SLOTS] = {EACH_OLD_SLOT(ITS_ADDRESS)};

static hsa_status_t refuse(void) {
  return HSA_STATUS_ERROR;
}

static void lay_out_amd(struct table *old) {
  long release = strtol(variable_or("STUB_RELEASE", "7"), NULL, 10);
  if (!amd)
    amd = calloc(1, table_bytes(MOST_SLOTS));
  amd->major = 2;
  amd->bytes = table_bytes(release < 10 ? SLOTS_7 : release == 10 ? SLOTS_10 : MOST_SLOTS);
  for (size_t slot = 0; slot < MOST_SLOTS; slot++)
    amd->slots[slot] = (any_function)refuse;
  for (unsigned slot = 0; slot < OLD_AMD_SLOTS; slot++) {
    amd->slots[moved(slot)] = old->slots[slot];
    old->slots[slot] = forwarders[slot];
  }
#define INSTALL(name) amd->slots[AMD_##name] = (any_function)(name)
  INSTALL(intercept_create);
  INSTALL(intercept_register);
  INSTALL(wait_all);
  INSTALL(counted_acquire);
  INSTALL(counted_release);
  INSTALL(batch_copy);
  INSTALL(described_create);
  INSTALL(unheard_of_create);
}

/* Spaces separate the paths, outside double quotes. */
static void open_tools(void) {
  for (const char *rest = variable_or("STUB_TOOLS", ""); *rest; rest += *rest != '\0') {
    bool quoted = *rest == '"';
    rest += quoted;
    size_t length = strcspn(rest, quoted ? "\"" : " ");
    char *path = strndup(rest, length);
    if (length && (tool_count == MOST_TOOLS || !(tools[tool_count++] = dlopen(path, RTLD_LAZY))))
      die("a tool failed to load");
    free(path);
    rest += length;
  }
}

bool OnLoad(const struct root *old, uint64_t version, uint64_t failed_count,
            const char *const *failed_names) {
  static struct root root;
  static struct table empty = {.major = 1, .bytes = sizeof empty};
  if (version != 1 || old->amd->bytes != table_bytes(OLD_AMD_SLOTS))
    die("the runtime underneath is not that of ROCm 5.2");
  memcpy(old_functions, old->core->slots, CORE_SLOTS * sizeof(any_function));
  memcpy(old_functions + CORE_SLOTS, old->amd->slots, OLD_AMD_SLOTS * sizeof(any_function));
  /* The core table's slots never moved, so the tools get the very table that programs call. */
  old->core->major = 2;
  lay_out_amd(old->amd);
  queues_install(old->core, amd);
  root = (struct root){3,   sizeof root,    0,          0,      old->core,
                       amd, old->finalizer, old->image, &empty, &empty};
  open_tools();
  for (size_t at = 0; at < tool_count; at++) {
    __typeof__(&OnLoad) load = (__typeof__(load))function_at(dlsym(tools[at], "OnLoad"));
    if (!load || !load(&root, root.major, failed_count, failed_names))
      die("a tool refused");
  }
  return true;
}

void OnUnload(void) {
  while (tool_count) {
    any_function unload = function_at(dlsym(tools[--tool_count], "OnUnload"));
    if (unload)
      unload();
  }
  copies_stop();
  counted_stop();
  hardware_stop();
}
