#include "hsa_tools/executables.h"

#include "base/files.h"
#include "base/map.h"
#include "hsa_tools/agents.h"
#include "hsa_tools/callers.h"
#include "hsa_tools/libraries.h"
#include "hsa_tools/registers.h"
#include "recorder/lock.h"

#include <stdlib.h>

struct hsa_module {
  uint64_t id;
  uint64_t code; /* a hash; may be unknown */
};

/* Libraries load kernels by the thousand and run a few, so names are fetched only when needed. */
struct kernel_symbol {
  hsa_executable_symbol_t handle;
  struct hsa_module module;
  struct hsa_kernel kernel; /* its id is 0 until then */
};

static struct guest_lock lock;
static struct map symbols;
static struct map code_by_executable; /* until it is frozen; the values are hashes */
static uint64_t last_id;
static uint64_t generation = 1; /* of `symbols`, since addresses are used again */
HOLD_ACROSS_FORKS(lock);

hsa_ven_amd_loader_1_01_pfn_t loader;

static bool ask(hsa_executable_symbol_t symbol, hsa_executable_symbol_info_t attribute,
                void *answer) {
  return REAL(hsa_executable_symbol_get_info)(symbol, attribute, answer) == HSA_STATUS_SUCCESS;
}

/* Without the ".kd" of its descriptor. A new string, or NULL. */
static char *name_of(hsa_executable_symbol_t symbol) {
  uint32_t length = 0;
  char *name = ask(symbol, HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH, &length)
                   ? calloc((size_t)length + 1, 1)
                   : NULL;
  if (name && ask(symbol, HSA_EXECUTABLE_SYMBOL_INFO_NAME, name) && ends_with(name, ".kd"))
    name[strlen(name) - strlen(".kd")] = '\0';
  return name;
}

static struct registers registers_of(hsa_executable_symbol_t symbol, uint64_t kernel_object) {
  const void *on_device =
      (const void *)(uintptr_t)kernel_object; // NOLINT(performance-no-int-to-ptr)
  const void *descriptor = NULL;
  hsa_agent_t handle = {0};
  const struct agent *agent =
      ask(symbol, HSA_EXECUTABLE_SYMBOL_INFO_AGENT, &handle) ? agent_find(handle) : NULL;
  if (!agent || !loader.hsa_ven_amd_loader_query_host_address ||
      loader.hsa_ven_amd_loader_query_host_address(on_device, &descriptor) != HSA_STATUS_SUCCESS)
    return REGISTERS_UNKNOWN;
  return registers_from_descriptor(descriptor, agent->architecture);
}

static void describe(struct kernel_symbol *symbol, uint64_t kernel_object) {
  char *name = name_of(symbol->handle);
  struct registers registers = registers_of(symbol->handle, kernel_object);
  symbol->kernel = (struct hsa_kernel){.id = symbol->kernel.id ? symbol->kernel.id : ++last_id,
                                       .expiry = symbol->kernel.expiry,
                                       .copies = copy_kernel_named(name),
                                       .wanted = selection_wants_kernel(name ? name : "")};
  ask(symbol->handle, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE,
      &symbol->kernel.argument_bytes);
  struct field fields[KERNEL_FIELDS] = {
      [KERNEL_ID] = number_field(symbol->kernel.id),
      [KERNEL_NAME] = text_field(name),
      [KERNEL_MODULE] = number_field(symbol->module.id),
      [KERNEL_PROGRAM] = number_field(symbol->module.code),
      [KERNEL_REGISTERS] = number_field(registers.vector),
      [KERNEL_SCALAR_REGISTERS] = number_field(registers.scalar),
      [KERNEL_WAVE_SIZE] = number_field(registers.wave_size),
      [KERNEL_ACCUMULATORS] = number_field(registers.accumulators),
      [KERNEL_PAIRED_UNITS] = number_field(registers.paired_units),
  };
  if (symbol->kernel.copies == NO_COPY_KERNEL)
    recorder_describe_renewable(&symbol->kernel.expiry, GTAP_KERNEL, fields, COUNT_OF(fields));
  free(name);
}

struct hsa_kernel kernel_at(struct kernel_cache *cache, uint64_t kernel_object) {
  enum { DESCRIPTOR_BYTES = 64 };
  struct cached_kernel *slot =
      &cache->slots[kernel_object / DESCRIPTOR_BYTES % COUNT_OF(cache->slots)];
  if (slot->object == kernel_object && slot->generation == LOAD_RELAXED(generation) &&
      !description_has_expired(slot->kernel.expiry))
    return slot->kernel;
  struct hsa_kernel kernel = {.id = GTAP_UNKNOWN, .wanted = selection_wants_kernel("")};
  if (!guest_lock(&lock))
    return kernel;
  struct kernel_symbol *symbol = map_get(&symbols, kernel_object);
  if (symbol && (!symbol->kernel.id || description_has_expired(symbol->kernel.expiry)))
    describe(symbol, kernel_object);
  if (symbol)
    kernel = symbol->kernel;
  *slot = (struct cached_kernel){kernel_object, generation, kernel};
  guest_unlock(&lock);
  return kernel;
}

/* Adds a kernel of the module that `context` points to; with NULL, removes it. */
static hsa_status_t visit_symbol(hsa_executable_t executable, hsa_executable_symbol_t handle,
                                 void *context) {
  (void)executable;
  hsa_symbol_kind_t kind = HSA_SYMBOL_KIND_VARIABLE;
  uint64_t kernel_object = 0;
  if (!ask(handle, HSA_EXECUTABLE_SYMBOL_INFO_TYPE, &kind) || kind != HSA_SYMBOL_KIND_KERNEL ||
      !ask(handle, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &kernel_object))
    return HSA_STATUS_SUCCESS;
  struct kernel_symbol *symbol = context ? malloc(sizeof *symbol) : NULL;
  if (!guest_lock(&lock)) {
    free(symbol);
    return HSA_STATUS_SUCCESS;
  }
  FETCH_ADD(generation, 1);
  free(map_take(&symbols, kernel_object));
  if (symbol && map_put(&symbols, kernel_object, symbol))
    *symbol = (struct kernel_symbol){.handle = handle, .module = *(struct hsa_module *)context};
  else
    free(symbol);
  guest_unlock(&lock);
  return HSA_STATUS_SUCCESS;
}

/* Code objects of one executable share its id. */
static hsa_status_t describe_code_object(hsa_executable_t executable, hsa_loaded_code_object_t code,
                                         void *module) {
  (void)executable;
  __typeof__(loader.hsa_ven_amd_loader_loaded_code_object_get_info) query =
      loader.hsa_ven_amd_loader_loaded_code_object_get_info;
  uint64_t bytes = GTAP_UNKNOWN;
  uint32_t length = 0;
  hsa_agent_t handle = {0};
  query(code, HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_LOAD_SIZE, &bytes);
  query(code, HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_AGENT, &handle);
  query(code, HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_URI_LENGTH, &length);
  char *origin = length ? calloc((size_t)length + 1, 1) : NULL;
  if (origin)
    query(code, HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_URI, origin);
  const struct agent *agent = agent_find(handle);
  struct field fields[MODULE_FIELDS] = {
      [MODULE_ID] = number_field(((const struct hsa_module *)module)->id),
      [MODULE_DEVICE] = number_field(agent ? agent->id : GTAP_UNKNOWN),
      [MODULE_ORIGIN] = text_field(origin),
      [MODULE_BYTES] = number_field(bytes),
  };
  recorder_describe_renewable(NULL, GTAP_MODULE, fields, COUNT_OF(fields));
  free(origin);
  return HSA_STATUS_SUCCESS;
}

static void visit_symbols(hsa_executable_t executable, struct hsa_module *module) {
  REAL(hsa_executable_iterate_symbols)(executable, visit_symbol, module);
}

void executable_add_code(hsa_executable_t executable, uint64_t hash) {
  if (!guest_lock(&lock))
    return;
  uintptr_t all = (uintptr_t)map_get(&code_by_executable, executable.handle);
  all = map_hash(all, &hash, sizeof hash);
  map_put(&code_by_executable, executable.handle, (void *)all); // NOLINT(performance-no-int-to-ptr)
  guest_unlock(&lock);
}

static uint64_t take_code(hsa_executable_t executable) {
  if (!guest_lock(&lock))
    return GTAP_UNKNOWN;
  uint64_t hash = (uintptr_t)map_take(&code_by_executable, executable.handle);
  guest_unlock(&lock);
  return hash ? hash : GTAP_UNKNOWN;
}

static void take_in(hsa_executable_t executable) {
  static uint64_t last_module;
  struct hsa_module module = {FETCH_ADD(last_module, 1) + 1, take_code(executable)};
  if (loader.hsa_ven_amd_loader_executable_iterate_loaded_code_objects)
    loader.hsa_ven_amd_loader_executable_iterate_loaded_code_objects(executable,
                                                                     describe_code_object, &module);
  visit_symbols(executable, &module);
  libraries_attach();
}

static hsa_status_t freeze(hsa_executable_t executable, const char *options) {
  callers_begin_loading_code();
  hsa_status_t status = REAL(hsa_executable_freeze)(executable, options);
  if (status == HSA_STATUS_SUCCESS)
    KEEPING_ERRNO(take_in(executable));
  callers_end_loading_code();
  return status;
}

static hsa_status_t destroy(hsa_executable_t executable) {
  take_code(executable);
  visit_symbols(executable, NULL);
  return REAL(hsa_executable_destroy)(executable);
}

void executables_start(void) {
  memset(&loader, 0, sizeof loader);
  REAL(hsa_system_get_major_extension_table)(HSA_EXTENSION_AMD_LOADER, 1, sizeof loader, &loader);
}

void executables_stop(void) {
  if (!guest_lock(&lock))
    return;
  map_free_with_values(&symbols);
  map_free(&code_by_executable);
  guest_unlock(&lock);
}

const struct hook executable_hooks[] = {
    HOOK(hsa_executable_freeze, freeze),
    HOOK(hsa_executable_destroy, destroy),
    {0},
};
