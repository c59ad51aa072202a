#include "merge/read/inputs.h"

#include "base/files.h"
#include "base/os/files.h"
#include "base/os/names.h"
#include "merge/read/restarts.h"
#include "support/listing.h"
#include "support/quoting.h"

#include <errno.h>

/* One operand, scanned. */
struct input {
  bool is_directory;
  struct source_list found;
  struct strings markers; /* their paths */
};

/* A run is as old as its first file. Manual recordings pile up, so theirs is the newest file. */
struct run_age {
  const char *run;
  const struct gtap_header *header;
  bool is_read;
  bool is_left_out;
};

struct gathering {
  struct profile *profile;
  const char *run; /* that the user chose */
  struct index runs;
  struct index marker_files;
};

static bool began_before(const struct gtap_header *a, const struct gtap_header *b) {
  bool by_boot = is_same_boot(a, b) && since_boot_ns(a) != since_boot_ns(b);
  return by_boot ? since_boot_ns(a) < since_boot_ns(b) : a->base_wall_ns < b->base_wall_ns;
}

static struct run_age *note_run(struct index *runs, const struct source *source) {
  struct run_age *age = index_entry(runs, &source->run, sizeof source->run, sizeof *age);
  bool is_manual = strcmp(source->run, MANUAL_RUN) == 0;
  if (!age->header || began_before(&source->header, age->header) != is_manual)
    age->header = &source->header;
  return age;
}

static const char *latest_run(const struct source_list *found) {
  struct index runs = {0};
  FOR_EACH (source, *found)
    note_run(&runs, *source);
  struct run_age latest = {0};
  FOR_EACH (entry, runs.entries) {
    const struct run_age *age = *entry;
    if (!latest.header || !began_before(age->header, latest.header))
      latest = *age;
  }
  index_free(&runs);
  return latest.run;
}

static bool is_chosen(const char *run, const char *chosen) {
  return !chosen || strcmp(chosen, "all") == 0 || strcmp(run, chosen) == 0;
}

/* Of the runs that share an id, the last that had begun by then. */
static const char *run_at(struct gathering *gathering, const char *id, uint64_t wall_ns) {
  const char *run = id;
  for (size_t number = 2;; number++) {
    const char *next = restarts_run_name(gathering->profile, id, number);
    const struct run_age *age = index_entry(&gathering->runs, &next, sizeof next, sizeof *age);
    if (!age->header || age->header->base_wall_ns > wall_ns)
      return run;
    run = next;
  }
}

static void take_marker(struct gathering *gathering, const char *path, const char *chosen) {
  /* A file's time comes from a clock that lags by up to this. */
  enum { COARSE_CLOCK_NS = 10 * NS_PER_MS };
  struct profile *profile = gathering->profile;
  const char *name = base_name(path);
  const char *first = strchr(name, '@');
  const char *second = first ? strchr(first + 1, '@') : NULL;
  struct file_status status = {0};
  if (!second)
    return;
  os_path_status(path, &status);
  const char *id = first > name ? intern_bytes(&profile->strings, name, (size_t)(first - name))
                                : intern(&profile->strings, MANUAL_RUN);
  struct unwritten marker = {run_at(gathering, id, status.modified_ns + COARSE_CLOCK_NS),
                             strtoull(first + 1, NULL, 10), (int)strtol(second + 1, NULL, 10),
                             strstr(second, GTAP_BEHIND_MARK), NULL};
  if (!is_chosen(marker.run, chosen))
    return;
  OWNED char *place = status.is_regular ? read_file(path, PATH_MAX, NULL) : NULL;
  marker.place = place && *place ? intern(&profile->strings, place) : NULL;
  size_t known = gathering->marker_files.entries.count;
  index_entry(&gathering->marker_files, &status.id, sizeof status.id, sizeof status.id);
  if (gathering->marker_files.entries.count > known)
    APPEND(profile->unwritten, marker);
}

static bool scan_entry(struct profile *profile, const char *path, struct input *input) {
  if (!ends_with(path, GTAP_UNWRITTEN_SUFFIX))
    return scan_file(profile, path, &input->found);
  strings_add(&input->markers, path);
  return true;
}

static bool scan_input(struct profile *profile, const char *path, struct input *input) {
  struct file_status status;
  struct strings names = {0};
  if (!os_path_status(path, &status) || (status.is_directory && !list_directory(path, &names))) {
    profile->error = format_text("cannot read %s: %s", path, strerror(errno));
    strings_free(&names);
    return false;
  }
  input->is_directory = status.is_directory;
  bool readable = status.is_directory || scan_entry(profile, path, input);
  FOR_EACH (name, names) {
    OWNED char *file = format_text("%s%s%s", path, ends_with(path, "/") ? "" : "/", *name);
    if (readable && (ends_with(file, GTAP_SUFFIX) || ends_with(file, GTAP_UNWRITTEN_SUFFIX)))
      readable = scan_entry(profile, file, input);
  }
  strings_free(&names);
  return readable;
}

static void choose_from(struct gathering *gathering, const struct input *input) {
  const char *chosen = gathering->run;
  if (!chosen && input->is_directory)
    chosen = latest_run(&input->found);
  FOR_EACH (entry, input->found) {
    struct source *source = *entry;
    if (!source->wanted && is_chosen(source->run, chosen)) {
      source->wanted = true;
      APPEND(gathering->profile->sources, source);
    }
  }
  FOR_EACH (path, input->markers)
    take_marker(gathering, *path, chosen);
}

/* Damage in a file of another run is not this profile's. A file that is named twice counts once. */
static void sift_flaws(struct profile *profile) {
  struct file_use {
    const char *path;
    bool has_sources;
    bool is_wanted;
  };
  struct flaw_key {
    struct file_id file;
    const char *problem;
  };
  struct index uses = {0};
  struct index seen = {0};
  FOR_EACH (entry, profile->source_index.entries) {
    const struct source *source = *entry;
    struct file_use *use = index_entry(&uses, &source->path, sizeof source->path, sizeof *use);
    use->has_sources = true;
    use->is_wanted |= source->wanted;
  }
  size_t kept = 0;
  FOR_EACH (flaw, profile->flaws) {
    const struct file_use *use = index_entry(&uses, &flaw->path, sizeof flaw->path, sizeof *use);
    struct file_status status = {.id.inode = (uintptr_t)flaw->path};
    os_path_status(flaw->path, &status);
    struct flaw_key key = {status.id, flaw->problem};
    size_t known = seen.entries.count;
    index_entry(&seen, &key, sizeof key, sizeof key);
    if (seen.entries.count > known && (use->is_wanted || !use->has_sources))
      profile->flaws.items[kept++] = *flaw;
  }
  profile->flaws.count = kept;
  index_free(&uses);
  index_free(&seen);
}

static int compare_ages(const void *left, const void *right) {
  const struct run_age *a = *(struct run_age *const *)left;
  const struct run_age *b = *(struct run_age *const *)right;
  return COMPARE(a->header ? a->header->base_wall_ns : 0, b->header ? b->header->base_wall_ns : 0);
}

static void list_runs(struct gathering *gathering) {
  struct profile *profile = gathering->profile;
  FOR_EACH (entry, profile->source_index.entries) {
    const struct source *source = *entry;
    struct run_age *age = note_run(&gathering->runs, source);
    age->is_read |= source->wanted;
    age->is_left_out |= !source->wanted;
  }
  SORT(gathering->runs.entries, compare_ages);
  FOR_EACH (entry, gathering->runs.entries) {
    const struct run_age *age = *entry;
    if (age->is_read)
      strings_add(&profile->runs, age->run);
    if (age->is_left_out)
      strings_add(&profile->other_runs, age->run);
  }
}

static void choose_sources(struct profile *profile, const char *run, const struct input *inputs) {
  struct gathering gathering = {.profile = profile, .run = run};
  restarts_split_runs(profile);
  FOR_EACH (source, profile->source_index.entries)
    note_run(&gathering.runs, *source);
  for (size_t at = 0; at < profile->inputs.count; at++)
    choose_from(&gathering, &inputs[at]);
  sift_flaws(profile);
  list_runs(&gathering);
  index_free(&gathering.runs);
  index_free(&gathering.marker_files);
}

static void explain_absence(struct profile *profile, const char *run, bool any_directory) {
  if (profile->other_runs.count) {
    OWNED char *present = shell_line(&profile->other_runs);
    profile->error = format_text("there is no run '%s'; the input holds %s", run, present);
  } else if (!any_directory && profile->flaws.count) {
    profile->error =
        format_text("%s %s", profile->flaws.items[0].path, profile->flaws.items[0].problem);
  }
}

bool inputs_gather(struct profile *profile, const char *run) {
  size_t count = profile->inputs.count;
  struct input *inputs = must(calloc(count + 1, sizeof *inputs));
  bool readable = true;
  bool any_directory = false;
  for (size_t at = 0; readable && at < count; at++) {
    readable = scan_input(profile, profile->inputs.items[at], &inputs[at]);
    any_directory |= inputs[at].is_directory;
  }
  if (readable)
    choose_sources(profile, run, inputs);
  if (readable && !profile->sources.count)
    explain_absence(profile, run, any_directory);
  for (size_t at = 0; at < count; at++) {
    free(inputs[at].found.items);
    strings_free(&inputs[at].markers);
  }
  free(inputs);
  return !profile->error;
}
