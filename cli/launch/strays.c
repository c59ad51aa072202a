#include "cli/launch/strays.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/os/directories.h"
#include "base/os/paths.h"
#include "base/os/processes.h"
#include "options/job.h"
#include "options/output_name.h"
#include "support/listing.h"
#include "support/quoting.h"

#include <inttypes.h>

#define WORD_SUFFIX ".inner"

enum { MOST_PLACES_SHOWN = 3, ID_DIGITS = 16 };

/* The file OUTER_RUN@PID.inner holds the inner run's id, a line feed, and its directory. */
void strays_tell_outer_launcher(const char *directory, const char *run) {
  const char *output = variable_or(option_specs[OPTION_OUTPUT].variable, NULL);
  if (!output || !variable_or(RUN_START_VARIABLE, NULL))
    return;
  OWNED char *outer_run = format_text("%s", variable_or(RUN_ID_VARIABLE, ""));
  make_safe_for_file_name(outer_run);
  OWNED char *outer_directory = must(output_name_expand(output));
  OWNED char *name = format_text("%s@%" PRIu32 WORD_SUFFIX, outer_run, os_process_id());
  OWNED char *text = format_text("%s\n%s", run, directory);
  /* A directory without the outer launcher's file is one that a script has named since. */
  struct strings names = {0};
  bool is_outer = false;
  list_directory(outer_directory, &names);
  FOR_EACH (each, names)
    is_outer |= starts_with(*each, GTAP_LAUNCHER "-");
  strings_free(&names);
  int place = is_outer ? os_open_trusted_directory(outer_directory, MAKE_NO_DIRECTORY) : -1;
  int file = place >= 0 ? os_open_in(place, name, OPEN_NEW_PRIVATE) : -1;
  if (file >= 0) {
    os_write(file, text, strlen(text));
    os_close(file);
  }
  if (place >= 0)
    os_close(place);
}

struct inner_runs inner_runs_take(const char *directory, const char *run) {
  struct inner_runs runs = {0};
  struct strings names = {0};
  OWNED char *start = format_text("%s@", run);
  list_directory(directory, &names);
  FOR_EACH (name, names) {
    if (!starts_with(*name, start) || !ends_with(*name, WORD_SUFFIX))
      continue;
    OWNED char *path = format_text("%s/%s", directory, *name);
    struct file_status status;
    bool is_own =
        os_link_status(path, &status) && status.is_regular && status.owner == os_user_id();
    OWNED char *text = is_own ? read_file(path, PATH_MAX + RUN_ID_SIZE, NULL) : NULL;
    size_t length = text ? strcspn(text, "\n") : 0;
    if (length && text[length])
      APPEND(runs,
             (struct inner_run){must(strdup(text + length + 1)), must(strndup(text, length))});
    os_remove_in(OS_CURRENT_DIRECTORY, path);
  }
  strings_free(&names);
  return runs;
}

void inner_runs_free(struct inner_runs *runs) {
  FOR_EACH (run, *runs) {
    free(run->directory);
    free(run->run);
  }
  free(runs->items);
}

struct search {
  const struct investigation *investigation;
  struct map present;    /* the profile's files, by the start of their ids */
  struct strings places; /* that have been looked at */
  size_t told;
};

static char *directory_of(const char *path) {
  return must(strndup(path, (size_t)MAX(base_name(path) - path - 1, 1)));
}

/* Many processes may have gone the same way, and one diagnosis does for them. */
static bool is_new_place(struct search *search, const char *directory, const char *run) {
  OWNED char *place = format_text("%s\n%s", directory, run);
  FOR_EACH (known, search->places)
    if (strcmp(*known, place) == 0)
      return false;
  strings_add(&search->places, place);
  return search->told < MOST_PLACES_SHOWN;
}

static void tell_elsewhere(struct search *search, const char *who, const char *directory,
                           const struct source *source, const char *remedy) {
  OWNED char *quoted = shell_word(directory);
  OWNED char *run = shell_word(source->run);
  OWNED char *where = format_text("it is in %s, as the run %s", directory, source->run);
  OWNED char *arguments = format_text("%s --run %s", quoted, run);
  DIAGNOSE(search->investigation->diagnoses, RECORDED_ELSEWHERE, who, where, arguments, remedy)
      ->awaited_file = source_short_id(source);
  search->told++;
}

/* Its first process's file, or NULL. Close the profile either way. */
static const struct source *open_first(struct profile *profile, const char *path, const char *run) {
  struct strings inputs = {0};
  strings_add(&inputs, path);
  profile_open(profile, &inputs, run);
  strings_free(&inputs);
  FOR_EACH (source, profile->sources)
    if (!(*source)->is_launcher)
      return *source;
  return NULL;
}

static void explain_inner_run(struct search *search, const struct inner_run *inner) {
  if (!is_new_place(search, inner->directory, inner->run))
    return;
  struct profile profile;
  const struct source *first = open_first(&profile, inner->directory, inner->run);
  if (first && !map_get(&search->present, source_short_id(first)))
    tell_elsewhere(search, "A `gputap run` inside the command", inner->directory, first,
                   "keep only one of the two `gputap run`");
  profile_close(&profile);
}

static uint64_t id_in_name(const char *path) {
  size_t length = strlen(path);
  size_t tail = ID_DIGITS + strlen(GTAP_SUFFIX);
  return length > tail ? strtoull(path + length - tail, NULL, 16) : 0;
}

/* One rank has no profile of the whole job, and looks for the file itself. */
static bool is_in_profile(const struct search *search, const char *path) {
  const struct investigation *investigation = search->investigation;
  OWNED char *in_output = format_text("%s/%s", investigation->output, base_name(path));
  bool is_spooled = investigation->spool && starts_with(path, investigation->spool);
  if (is_spooled && os_exists(path))
    return true;
  return investigation->profile ? map_get(&search->present, id_in_name(path)) != NULL
                                : os_exists(in_output);
}

/* Its own settings show that it was made in this run's directory. */
static bool was_moved(const struct search *search, const struct source *source,
                      const char *directory) {
  const char *output = source_setting(source, option_specs[OPTION_OUTPUT].name);
  OWNED char *ours = escape_percent_signs(search->investigation->output);
  OWNED char *real = os_real_path(search->investigation->output);
  return output && strcmp(output, ours) == 0 && (!real || strcmp(real, directory) != 0) &&
         strcmp(source->run, variable_or(RUN_ID_VARIABLE, "")) == 0;
}

static void tell_gone(struct search *search, const char *who, const char *path, bool is_there) {
  OWNED char *directory = directory_of(path);
  OWNED char *where = format_text("%s%s", is_there ? "it is now " : "", path);
  if (is_new_place(search, directory, "") && ++search->told)
    DIAGNOSE(search->investigation->diagnoses, FILE_GONE, who, where)->awaited_file =
        id_in_name(path);
}

static void explain_file(struct search *search, const struct sighting *sighting, const char *path) {
  OWNED char *who = sighting_name(sighting);
  OWNED char *directory = directory_of(path);
  if (!os_exists(path)) {
    tell_gone(search, who, path, false);
    return;
  }
  struct profile profile;
  const struct source *source = open_first(&profile, path, NULL);
  if (source && was_moved(search, source, directory))
    tell_gone(search, who, path, true);
  else if (source && is_new_place(search, directory, source->run))
    tell_elsewhere(search, who, directory, source,
                   "let it keep the GPUTAP_OUTPUT and GPUTAP_RUN_ID that gputap sets");
  profile_close(&profile);
}

/* A file with plain writes is not mapped, and one that came after the last sample was not seen. */
static void look_in_its_output(const struct search *search, struct sighting *sighting) {
  const char *output = sighting_variable(sighting, option_specs[OPTION_OUTPUT].variable);
  OWNED char *name = must(output_name_expand(output ? output : DEFAULT_OUTPUT));
  if (!os_is_absolute(name) && !sighting->directory)
    return;
  OWNED char *directory = os_is_absolute(name) ? format_text("%s", name)
                                               : format_text("%s/%s", sighting->directory, name);
  const char *run = sighting_variable(sighting, RUN_ID_VARIABLE);
  if (strcmp(directory, search->investigation->output) == 0 &&
      (!run || strcmp(run, variable_or(RUN_ID_VARIABLE, "")) == 0))
    return;
  OWNED char *pattern =
      format_text("*-%" PRIu32 "-????????????????" GTAP_SUFFIX, sighting->own_pid);
  struct strings names = {0};
  list_directory(directory, &names);
  FOR_EACH (each, names) {
    OWNED char *path = format_text("%s/%s", directory, *each);
    if (!os_pattern_matches(pattern, *each))
      continue;
    struct profile profile;
    const struct source *source = open_first(&profile, path, NULL);
    if (source && source->header.process_start == sighting->start_time)
      sighting_add_result_file(sighting, path);
    profile_close(&profile);
  }
  strings_free(&names);
}

bool explain_strays(const struct investigation *investigation, const struct inner_runs *inner,
                    struct sightings *sightings) {
  struct search search = {.investigation = investigation};
  for (size_t at = 0; investigation->profile && at < investigation->profile->sources.count; at++) {
    struct source *source = investigation->profile->sources.items[at];
    map_put(&search.present, source_short_id(source), source);
  }
  FOR_EACH (run, *inner)
    explain_inner_run(&search, run);
  FOR_EACH (sighting, *sightings) {
    if (!sighting->result_files.count)
      look_in_its_output(&search, sighting);
    FOR_EACH (path, sighting->result_files) {
      if (starts_with(base_name(*path), GTAP_LAUNCHER "-") || is_in_profile(&search, *path))
        continue;
      sighting->has_strayed = true;
      explain_file(&search, sighting, *path);
    }
  }
  map_free(&search.present);
  strings_free(&search.places);
  return search.told;
}
