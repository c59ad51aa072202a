#include "report/disassembly.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/os/files.h"
#include "base/os/names.h"
#include "base/os/spawn.h"
#include "merge/elf_file.h"
#include "support/tools.h"

enum { EM_NVIDIA = 190 };

static char *find_objdump(void) {
  static const char *const patterns[] = {"/opt/rocm/llvm/bin/llvm-objdump",
                                         "/usr/lib/llvm-[1-9][0-9]/bin/llvm-objdump", NULL};
  return tool_find("llvm-objdump", patterns);
}

static char *find_cuda_tool(const char *name) {
  OWNED char *pattern =
      format_text("%s/bin/%s", variable_or("CUDA_HOME", "/usr/local/cuda*"), name);
  return tool_find(name, (const char *[]){pattern, NULL});
}

/* nvdisasm prints every function, each in a section of its own. */
static char *section_of(char *listing, const char *symbol) {
  OWNED char *heading = format_text(".text.%s ", symbol);
  const char *start = listing ? strstr(listing, heading) : NULL;
  if (!start)
    return listing;
  start += strcspn(start, "\n");
  const char *end = strstr(start, "\n//----");
  char *section = must(strndup(start, end ? (size_t)(end - start) : strlen(start)));
  free(listing);
  return section;
}

/* Kernel names come from files, so they go in only as the value of an option. */
static char *disassemble(const char *path, unsigned machine, const char *symbol) {
  if (machine == EM_NVIDIA) {
    OWNED char *nvdisasm = find_cuda_tool("nvdisasm");
    OWNED char *cuobjdump = nvdisasm ? NULL : find_cuda_tool("cuobjdump");
    OWNED char *only = format_text("--function=%s", symbol);
    if (nvdisasm)
      return section_of(tool_output((const char *[]){nvdisasm, "--print-code", path, NULL}),
                        symbol);
    return cuobjdump ? tool_output((const char *[]){cuobjdump, "--dump-sass", only, path, NULL})
                     : format_text("To see its machine code, install nvdisasm, which comes with "
                                   "the CUDA toolkit.");
  }
  OWNED char *objdump = find_objdump();
  OWNED char *only = format_text("--disassemble-symbols=%s", symbol);
  char *listing =
      objdump ? tool_output((const char *[]){objdump, only, path, NULL})
              : format_text("To see its machine code, install llvm-objdump, which is in " BY_SYSTEM(
                    "the package llvm.", "LLVM's installer."));
  const char *start = strstr(listing, ">:\n");
  if (start)
    memmove(listing, start + strlen(">:\n"), strlen(start + strlen(">:\n")) + 1);
  return listing;
}

/* NVIDIA's OpenCL binaries are PTX, which needs no tool. */
static char *listing_of(const struct code *code, const char *symbol) {
  OWNED char *bytes = code_load(code);
  if (!bytes)
    return format_text("Its binary is not whole in these results.");
  if (strstr(bytes, "\n.version "))
    return format_text("%s", bytes);
  unsigned machine = elf_machine(bytes, code->length);
  if (!machine)
    return format_text("Its binary is in the driver's own format, and cannot be disassembled.");
  char path[PATH_MAX];
  int file = os_open_for_helper(path);
  bool written = file >= 0 && os_write_at(file, bytes, code->length, 0);
  char *listing = written ? disassemble(path, machine, symbol)
                          : format_text("There was no room to hand its binary to a disassembler.");
  if (file >= 0)
    os_close(file);
  return listing;
}

char *kernel_disassembly(struct profile *profile, const char *kernel_name) {
  const char *symbol = kernel_symbol(profile, kernel_name);
  const struct code *best = NULL;
  FOR_EACH (entry, profile->code.entries) {
    struct code *code = *entry;
    if (symbol && code->kind >= GTAP_CODE_BINARY && (!best || code->kind > best->kind) &&
        code_has_kernel(profile, code, symbol))
      best = code;
  }
  return best ? listing_of(best, symbol) : NULL;
}
