/* The inline functions of base/os/stacks.h for x86-64, which are the same on every system. */
#pragma once

__attribute__((always_inline)) static inline struct frame_registers os_own_registers(void) {
  struct frame_registers own;
  __asm__ volatile("mov %%rbp, %0; mov %%rsp, %1; lea 0(%%rip), %2"
                   : "=r"(own.frame), "=r"(own.stack), "=r"(own.code));
  return own;
}

static inline uintptr_t os_without_signature(uintptr_t return_address) {
  return return_address;
}
