#include "base/os/stacks.h"

#include "base/os/paths.h"
#include "base/os/windows/images.h"
#include "base/os/windows/unwind_codes.h"

static const void *pointer_to(uintptr_t address) {
  return (const void *)address; // NOLINT(performance-no-int-to-ptr)
}

struct address_span os_own_stack(void) {
  ULONG_PTR low = 0;
  ULONG_PTR high = 0;
  GetCurrentThreadStackLimits(&low, &high);
  return (struct address_span){low, high - low};
}

bool os_is_readable(uintptr_t address) {
  MEMORY_BASIC_INFORMATION region;
  return VirtualQuery(pointer_to(address), &region, sizeof region) && region.State == MEM_COMMIT &&
         !(region.Protect & (PAGE_NOACCESS | PAGE_GUARD));
}

static const void *lasting[3];

void os_note_lasting_libraries(void) {
  lasting[0] = GetModuleHandleW(NULL);
  lasting[1] = GetModuleHandleW(L"ntdll.dll");
  lasting[2] = GetModuleHandleW(L"kernel32.dll");
}

/* A call may be its function's last instruction, so the byte before the address counts. */
struct unwind_rule os_unwind_rule(uintptr_t return_address) {
  DWORD64 base = 0;
  const RUNTIME_FUNCTION *function = RtlLookupFunctionEntry(return_address - 1, &base, NULL);
  const void *image = image_at(pointer_to(return_address - 1));
  struct unwind_rule rule = {0};
  if (function && image)
    rule = rule_from_unwind_codes(image, headers_of(image)->OptionalHeader.SizeOfImage,
                                  function->UnwindData);
  rule.is_own = image == image_at((const void *)lasting);
  rule.may_change = !rule.is_own;
  for (size_t at = 0; at < COUNT_OF(lasting); at++)
    rule.may_change &= image != lasting[at];
  return rule;
}

struct address_span os_function_at(uintptr_t code) {
  DWORD64 base = 0;
  const RUNTIME_FUNCTION *function = RtlLookupFunctionEntry(code, &base, NULL);
  if (!function)
    return (struct address_span){0};
  return (struct address_span){base + function->BeginAddress,
                               function->EndAddress - function->BeginAddress};
}

void os_locate_code(struct code_location *location) {
  static _Thread_local struct image_identity identity;
  void *image = image_at(pointer_to(location->address));
  location->name = image ? os_library_path(image) : NULL;
  location->found = location->name;
  if (!location->found)
    return;
  identity = identity_of(headers_of(image));
  location->base = (uintptr_t)image;
  location->extent = (struct address_span){location->base, identity.size};
  location->build_id = (const uint8_t *)&identity;
  location->build_id_length = sizeof identity;
}

void os_code_path(const struct code_location *location, char path[PATH_MAX]) {
  FREED char *real = os_real_path(location->name);
  snprintf(path, PATH_MAX, "%s", real ? real : location->name);
}
