#include "cli/output.h"

#include "cli/command.h"
#include "merge/scan.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *volatile unfinished_draft;

static void remove_draft_and_die(int signal_number) {
  if (unfinished_draft)
    unlink(unfinished_draft);
  raise(signal_number);
}

static void guard_draft(const char *draft) {
  static const int fatal[] = {SIGINT, SIGTERM, SIGHUP};
  unfinished_draft = draft;
  signal(SIGXFSZ, SIG_IGN);
  for (size_t at = 0; at < COUNT_OF(fatal); at++) {
    struct sigaction action;
    if (sigaction(fatal[at], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaction(
          fatal[at],
          &(struct sigaction){.sa_handler = remove_draft_and_die, .sa_flags = (int)SA_RESETHAND},
          NULL);
  }
}

static FILE *open_draft(struct output *output, const struct stat *existing) {
  output->target = existing ? realpath(output->path, NULL) : strdup(output->path);
  if (!output->target)
    return NULL;
  output->draft = format_text("%s.XXXXXX", output->target);
  int descriptor = mkstemp(output->draft);
  if (descriptor < 0)
    return NULL;
  guard_draft(output->draft);
  mode_t mask = umask(0);
  umask(mask);
  fchmod(descriptor, existing ? existing->st_mode & 0777 : 0666 & ~mask);
  return must(fdopen(descriptor, "w"));
}

static void forget_draft(struct output *output, bool remove) {
  if (remove && unfinished_draft)
    unlink(unfinished_draft);
  unfinished_draft = NULL;
  free(output->target);
  free(output->draft);
}

static bool release(struct output *output, bool succeeded) {
  if (!succeeded)
    say("cannot write %s: %s", output->path, strerror(errno));
  forget_draft(output, !succeeded);
  return succeeded;
}

bool output_open(struct output *output, const char *path, bool merging) {
  path = path ? path : "-";
  *output = (struct output){.stream = stdout, .path = path};
  bool standard = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
  struct stat status;
  bool exists = !standard && stat(path, &status) == 0;
  bool streamed = standard || (exists && !S_ISREG(status.st_mode));
  enum file_kind kind = exists && !streamed ? file_kind_of(path) : FILE_OTHER;
  if (kind == FILE_RESULT || (kind == FILE_MERGED && !merging)) {
    say("%s holds results, which gputap never overwrites; choose another name", path);
    return false;
  }
  if (streamed && merging) {
    say("%s is not a regular file, which a merged file must be", output->path);
    return false;
  }
  if (!standard)
    output->stream = streamed ? fopen(path, "we") : open_draft(output, exists ? &status : NULL);
  return output->stream || release(output, false);
}

bool output_commit(struct output *output) {
  if (output->stream == stdout)
    return true;
  bool written = !ferror(output->stream);
  written = fclose(output->stream) == 0 && written;
  return release(output, written && (!output->draft || rename(output->draft, output->target) == 0));
}

void output_abandon(struct output *output) {
  if (output->stream != stdout)
    fclose(output->stream);
  forget_draft(output, true);
}
