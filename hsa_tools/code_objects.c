#include "hsa_tools/code_objects.h"

#include "base/map.h"
#include "hsa_tools/executables.h"
#include "recorder/code.h"
#include "recorder/guest.h"

/* Hashing all of a large library would slow its loading. Its ends hold its symbols and their sizes.
 */
enum { HASHED_AT_EACH_END = 1 << 20 };

static hsa_status_t take_latest(hsa_executable_t executable, hsa_loaded_code_object_t code,
                                void *latest) {
  (void)executable;
  *(hsa_loaded_code_object_t *)latest = code;
  return HSA_STATUS_SUCCESS;
}

static uint64_t hash_of(const char *bytes, size_t length) {
  size_t head = MIN(length, HASHED_AT_EACH_END);
  size_t tail = MIN(length - head, HASHED_AT_EACH_END);
  return map_hash(map_hash(length, bytes, head), bytes + length - tail, tail);
}

/* The runtime has it in memory even if it came from a file. That memory is the program's or its
 * reader's, and may be gone by the time that the executable is frozen. */
static void take_in_latest(hsa_executable_t executable) {
  __typeof__(loader.hsa_ven_amd_loader_loaded_code_object_get_info) query =
      loader.hsa_ven_amd_loader_loaded_code_object_get_info;
  hsa_loaded_code_object_t code = {0};
  const void *bytes = NULL;
  uint64_t length = 0;
  if (query && loader.hsa_ven_amd_loader_executable_iterate_loaded_code_objects)
    loader.hsa_ven_amd_loader_executable_iterate_loaded_code_objects(executable, take_latest,
                                                                     &code);
  if (!code.handle)
    return;
  query(code, HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_CODE_OBJECT_STORAGE_MEMORY_BASE, &bytes);
  query(code, HSA_VEN_AMD_LOADER_LOADED_CODE_OBJECT_INFO_CODE_OBJECT_STORAGE_MEMORY_SIZE, &length);
  if (bytes)
    executable_add_code(executable, hash_of(bytes, length));
  if (code_is_wanted())
    code_keep(GTAP_CODE_AMD_OBJECT, bytes, length, NULL);
}

static hsa_status_t loaded(hsa_executable_t executable, hsa_status_t status) {
  if (status == HSA_STATUS_SUCCESS)
    KEEPING_ERRNO(take_in_latest(executable));
  return status;
}

static hsa_status_t load_for_agent(hsa_executable_t executable, hsa_agent_t agent,
                                   hsa_code_object_reader_t reader, const char *options,
                                   hsa_loaded_code_object_t *code) {
  return loaded(executable, REAL(hsa_executable_load_agent_code_object)(executable, agent, reader,
                                                                        options, code));
}

static hsa_status_t load_for_program(hsa_executable_t executable, hsa_code_object_reader_t reader,
                                     const char *options, hsa_loaded_code_object_t *code) {
  return loaded(executable,
                REAL(hsa_executable_load_program_code_object)(executable, reader, options, code));
}

static hsa_status_t load_deserialized(hsa_executable_t executable, hsa_agent_t agent,
                                      hsa_code_object_t code, const char *options) {
  return loaded(executable,
                REAL(hsa_executable_load_code_object)(executable, agent, code, options));
}

const struct hook code_object_hooks[] = {
    HOOK(hsa_executable_load_agent_code_object, load_for_agent),
    HOOK(hsa_executable_load_program_code_object, load_for_program),
    HOOK(hsa_executable_load_code_object, load_deserialized),
    {0},
};
