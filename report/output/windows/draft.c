#include "report/output/draft.h"

#include "base/files.h"
#include "base/os/paths.h"
#include "base/os/streams.h"
#include "base/os/windows/opening.h"
#include "base/os/windows/security.h"
#include "report/output/inputs.h"

static const char *draft;
static struct watched_stream watched;

/* Windows ends the process next. */
static BOOL WINAPI remove_draft(DWORD event) {
  (void)event;
  draft_discard();
  return FALSE;
}

static int create_draft(const struct target *target, char **path) {
  *path = format_text("%.*s.gputap-XXXXXX", (int)(base_name(target->path) - target->path),
                      target->path);
  int descriptor = open_unique(*path, 0);
  if (descriptor >= 0) {
    STORE_RELEASE(draft, lasting_text(must(strdup(*path))));
    SetConsoleCtrlHandler(remove_draft, TRUE);
  }
  return descriptor;
}

FILE *draft_open(const struct target *target, char **path) {
  bool is_device = target->exists && !target->status.is_regular;
  return os_watch_stream(&watched, is_device ? open_existing(target->path, GENERIC_WRITE, 0)
                                             : create_draft(target, path));
}

/* It stays private unless any user may read every input, and the file that it replaces. */
int draft_commit(FILE *stream, const struct target *target) {
  unsigned mode = target->exists ? target->status.permissions : 0644;
  if (draft && inputs_limit_mode(mode, 0) & OTHERS_READ)
    let_directory_decide(handle_of(watched.descriptor));
  if (draft && target->exists && fflush(stream) == 0)
    os_sync(watched.descriptor);
  int error = os_close_watched(stream, &watched);
  if (error || !draft)
    return error;
  if (!os_rename_in(OS_CURRENT_DIRECTORY, draft, target->path))
    return errno;
  STORE_RELEASE(draft, NULL);
  return 0;
}

void draft_discard(void) {
  const char *path = EXCHANGE(draft, NULL);
  if (path)
    os_remove_in(OS_CURRENT_DIRECTORY, path);
}
