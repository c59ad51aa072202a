#include "cli/share.h"

#include "base/files.h"
#include "base/os/files.h"
#include "options/job.h"
#include "support/listing.h"

#include <errno.h>

static bool parse_fraction(const char *value, struct part *part) {
  OWNED char *number = must(strndup(value, strcspn(value, "/")));
  const char *slash = strchr(value, '/');
  char problem[OPTION_PROBLEM_SIZE];
  uint64_t parts[2] = {0};
  bool valid = slash && option_parse_count(number, &parts[0], problem) &&
               option_parse_count(slash + 1, &parts[1], problem);
  *part = (struct part){(uint32_t)parts[0], (uint32_t)parts[1]};
  return valid && parts[0] < parts[1] && parts[1] <= UINT32_MAX;
}

bool share_from_flag(const struct invocation *invocation, const char *value, struct share *share) {
  struct job job = job_from_environment();
  bool by_node = strcmp(value, "node") == 0;
  if (!by_node && strcmp(value, "job") != 0) {
    bool valid = parse_fraction(value, &share->of_job);
    share->of_files = share->of_job;
    if (!valid)
      usage_error(invocation, "--share: '%s' is not job, node or K/N, with K from 0 to N-1", value);
    return valid;
  }
  if (job.rank >= job.ranks || job.ranks > UINT32_MAX) {
    usage_error(invocation, "--share %s needs a rank: start it with mpirun or srun, or give K/N",
                value);
    return false;
  }
  share->of_files = share->of_job = (struct part){(uint32_t)job.rank, (uint32_t)job.ranks};
  /* Without a local rank, each takes all of its node's files. What is in several parts counts once.
   */
  bool has_local_rank = job.local_rank < job.local_ranks && job.local_ranks <= job.ranks;
  if (by_node)
    share->of_files = has_local_rank
                          ? (struct part){(uint32_t)job.local_rank, (uint32_t)job.local_ranks}
                          : (struct part){0, 1};
  return true;
}

/* By the HOST-PID in COLLECTOR-HOST-PID-RANDOM.gtap, so that a process's files stay together. */
static bool is_mine(const struct share *share, const char *name) {
  const char *first = strchr(name, '-');
  const char *last = strrchr(name, '-');
  uint32_t hash =
      first < last ? crc32c(0, first, (size_t)(last - first)) : crc32c(0, name, strlen(name));
  return hash % share->of_files.count == share->of_files.number;
}

bool share_select(const struct share *share, struct strings *inputs) {
  struct strings mine = {0};
  bool readable = true;
  FOR_EACH (input, *inputs) {
    struct file_status status;
    struct strings names = {0};
    if (os_path_status(*input, &status) && !status.is_directory) {
      if (is_mine(share, base_name(*input)))
        strings_add(&mine, *input);
    } else if (!list_directory(*input, &names)) {
      say("cannot read %s: %s", *input, strerror(errno));
      readable = false;
      break;
    }
    FOR_EACH (name, names)
      if ((ends_with(*name, GTAP_SUFFIX) || ends_with(*name, GTAP_UNWRITTEN_SUFFIX)) &&
          is_mine(share, *name))
        APPEND(mine, format_text("%s/%s", *input, *name));
    strings_free(&names);
  }
  strings_free(inputs);
  *inputs = mine;
  return readable;
}
