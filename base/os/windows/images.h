/* Programs and DLLs that are loaded in this process. */
#pragma once

#include "base/os/windows/win32.h"

static inline const IMAGE_NT_HEADERS *headers_of(const void *base) {
  return (const void *)((const char *)base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
}

/* The base of the one that holds an address; or NULL. */
static inline void *image_at(const void *address) {
  void *base = NULL;
  return RtlPcToFileHeader((void *)address, &base);
}

/* What tells one build of a file from another. Symbol servers go by the first two. */
struct image_identity {
  uint32_t time;
  uint32_t size;
  uint32_t checksum;
};

static inline struct image_identity identity_of(const IMAGE_NT_HEADERS *headers) {
  return (struct image_identity){headers->FileHeader.TimeDateStamp,
                                 headers->OptionalHeader.SizeOfImage,
                                 headers->OptionalHeader.CheckSum};
}
