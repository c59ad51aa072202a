/* The inline functions of base/os/stacks.h, and the registers' numbers in unwind tables. */
#pragma once

#if defined(__x86_64__)

enum { DWARF_FRAME_POINTER = 6, DWARF_STACK_POINTER = 7 };

#include "base/os/x86_64_stacks.h"

#elif defined(__aarch64__)

enum { DWARF_FRAME_POINTER = 29, DWARF_STACK_POINTER = 31 };

/* Naming x30 makes the function save its return address first. */
__attribute__((always_inline)) static inline struct frame_registers os_own_registers(void) {
  struct frame_registers own;
  __asm__ volatile("mov %0, x29; mov %1, sp; adr %2, . + 4"
                   : "=r"(own.frame), "=r"(own.stack), "=r"(own.code)
                   :
                   : "x30");
  return own;
}

/* The hint is xpaclri, which older processors pass over. */
static inline uintptr_t os_without_signature(uintptr_t return_address) {
  register uintptr_t link __asm__("x30") = return_address;
  __asm__("hint 7" : "+r"(link));
  return link;
}

#else /* no native stacks */

enum { DWARF_FRAME_POINTER = 0, DWARF_STACK_POINTER = 1 };

static inline struct frame_registers os_own_registers(void) {
  return (struct frame_registers){0};
}

static inline uintptr_t os_without_signature(uintptr_t return_address) {
  return return_address;
}

#endif
