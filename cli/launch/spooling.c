#include "cli/launch/spooling.h"

#include "base/files.h"
#include "base/os/directories.h"
#include "base/os/paths.h"
#include "cli/command.h"
#include "format/errors.h"
#include "format/format.h"
#include "options/output_name.h"
#include "support/listing.h"

#include <errno.h>

int spooling_start(struct spooling *spooling, const struct settings *settings, const char *output,
                   const char *run) {
  const char *pattern = settings->values[OPTION_SPOOL].text;
  OWNED char *parent = output_name_resolve(pattern);
  spooling->directory = format_text("%s/gputap-%s-XXXXXX", parent ? parent : pattern, run);
  spooling->spool = (struct spool){.output = output, .settings = settings};
  if (!parent || !make_directories(parent) || !os_make_unique_directory(spooling->directory))
    return errno;
  return spool_announce(&spooling->spool, run, spooling->directory);
}

static int move_all_out(const struct spooling *spooling) {
  struct strings names = {0};
  int error = list_directory(spooling->directory, &names) ? 0 : errno;
  FOR_EACH (name, names) {
    OWNED char *path = format_text("%s/%s", spooling->directory, *name);
    if (ends_with(*name, ".paused") || ends_with(*name, ".resumed") ||
        ends_with(*name, GTAP_SUFFIX ".new"))
      os_remove_in(OS_CURRENT_DIRECTORY,
                   path); /* what `pause` left, or a file that never got its header */
    else if (!error && (ends_with(*name, GTAP_SUFFIX) || ends_with(*name, GTAP_UNWRITTEN_SUFFIX)))
      error = spool_move_out(&spooling->spool, path);
  }
  strings_free(&names);
  return error;
}

void spooling_finish(struct spooling *spooling, bool still_in_use) {
  if (!spooling->directory)
    return;
  int error = still_in_use ? 0 : move_all_out(spooling);
  if (still_in_use || error) {
    say("results are left in %s: %s", spooling->directory,
        error ? storage_error_text(error) : "children of the command still record there");
  } else {
    os_remove_directory(spooling->directory);
    spool_withdraw(&spooling->spool);
  }
  free(spooling->directory);
  spooling->directory = NULL;
}
