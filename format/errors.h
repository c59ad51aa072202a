/* Why results could not be written: an errno value, or one of these. Files keep the numbers. */
#pragma once

#include "base/os/directories.h"

#include <string.h>

enum {
  ERROR_MAX_SIZE = ERROR_PLANTED + 1,
  ERROR_MAX_TOTAL_SIZE,
  ERROR_STILL_SPOOLED,
  ERROR_INTERRUPTED
};

static inline const char *storage_error_text(int error) {
  switch (error) {
  case ERROR_PLANTED:
    return "its path leads through another user's file, link or directory, in a place where "
           "others could have planted it";
  case ERROR_MAX_SIZE:
    return "the file had reached max-size";
  case ERROR_MAX_TOTAL_SIZE:
    return "the directory's results had reached max-total-size";
  case ERROR_INTERRUPTED:
    return "a thread left the collector in the middle of its work, as by longjmp or exit from a "
           "signal handler, or was held up there by slow storage";
  default:
    return strerror(error);
  }
}
