#include "cli/runtimes/opencl/linux/library.h"

#include "base/files.h"
#include "support/text.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_SEARCHED = 256 << 20 };

#define DRIVER_ENTRY "clIcdGetPlatformIDsKHR"

static bool is_telling(const char *name) {
  static const char *const names[] = {"clGetPlatformIDs", "clEnqueueNDRangeKernel",
                                      "clGetExtensionFunctionAddress", DRIVER_ENTRY};
  for (size_t at = 0; name && starts_with(name, "cl") && at < COUNT_OF(names); at++)
    if (strcmp(name, names[at]) == 0)
      return true;
  return false;
}

/* Adds the numbers of the telling symbols. Returns whether it defines any. */
static bool read_symbols(Elf *elf, Elf_Scn *section, size_t names, struct numbers *telling) {
  Elf_Data *data = elf_getdata(section, NULL);
  GElf_Sym symbol;
  bool defines = false;
  for (int at = 0; data && telling->count < 16 && gelf_getsym(data, at, &symbol); at++) {
    if (is_telling(elf_strptr(elf, names, symbol.st_name))) {
      APPEND(*telling, (uint64_t)at);
      defines |= symbol.st_shndx != SHN_UNDEF;
    }
  }
  return defines;
}

static bool relocates_any(Elf_Scn *section, const struct numbers *symbols) {
  Elf_Data *data = symbols->count ? elf_getdata(section, NULL) : NULL;
  GElf_Rela relocation;
  for (int at = 0; data && gelf_getrela(data, at, &relocation); at++)
    FOR_EACH (symbol, *symbols)
      if (GELF_R_SYM(relocation.r_info) == *symbol)
        return true;
  return false;
}

/* Returns whether it defines OpenCL's functions. */
static bool inspect_symbols(Elf *elf, struct opencl_library *library) {
  struct numbers telling = {0};
  bool defines = false;
  GElf_Shdr header;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
    if (gelf_getshdr(section, &header) && header.sh_type == SHT_DYNSYM && !telling.count)
      defines = read_symbols(elf, section, header.sh_link, &telling);
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
    if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA)
      library->links_to_opencl |= relocates_any(section, &telling);
  free(telling.items);
  return defines;
}

static bool has(const char *image, size_t length, const char *text) {
  return image && memmem(image, length, text, strlen(text));
}

/* Only a loader knows where drivers are registered. A library that merely forwards to one does not
 * name the extension that drivers offer. */
static void inspect_texts(const char *path, bool defines, struct opencl_library *library) {
  size_t length = 0;
  OWNED char *image = read_file(path, LARGEST_SEARCHED, &length);
  bool seeks_drivers =
      has(image, length, "OpenCL/vendors") || has(image, length, "OCL_ICD_VENDORS");
  library->is_loader = seeks_drivers && has(image, length, DRIVER_ENTRY);
  library->has_layers = library->is_loader && has(image, length, "OPENCL_LAYERS");
  library->is_driver = defines && !library->is_loader && has(image, length, "cl_khr_icd");
}

struct opencl_library opencl_library_inspect(const char *path, bool thoroughly) {
  struct opencl_library library = {0};
  struct stat status;
  int descriptor =
      stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (descriptor < 0)
    return library;
  elf_version(EV_CURRENT);
  Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
  bool is_elf = elf_kind(elf) == ELF_K_ELF;
  bool defines = is_elf && inspect_symbols(elf, &library);
  elf_end(elf);
  close(descriptor);
  if (defines || (is_elf && thoroughly))
    inspect_texts(path, defines, &library);
  return library;
}
