/* What the file of a Windows program or DLL says of itself. It may be any file. */
#pragma once

#include "support/text.h"

enum { MACHINE_X86 = 0x14c, MACHINE_X86_64 = 0x8664 };

struct pe_file {
  uint16_t machine; /* 0 unless it is such a file */
  bool is_dll;
  struct strings imports; /* the DLLs that must be there for it to start; free them */
};

struct pe_file pe_file_read(const char *path);
