#include "cli/launch/command_words.h"

#include "base/files.h"
#include "base/os/environment.h"
#include "base/os/paths.h"
#include "cli/launch/linux/executable.h"
#include "cli/launch/surroundings.h"
#include "cli/runtimes/table.h"
#include "support/quoting.h"
#include "support/tools.h"

#define CLEANERS "sudo,doas,pkexec,runuser,su"
/* These run a later word as a program, and change no variable that they are not told to. */
#define WRAPPERS                                                                                   \
  "env,time,timeout,nice,ionice,nohup,chrt,taskset,numactl,prlimit,setarch,setsid,stdbuf,"         \
  "mpirun,mpiexec," CLEANERS
#define SHELLS "sh,bash,dash,zsh"

static bool is_one_of(const char *names, const char *word) {
  return option_patterns_match(names, base_name(word));
}

static bool clears_environment(const char *word, const char *previous) {
  return is_one_of("env", previous) && option_patterns_match("-i,-,--ignore-environment", word);
}

static bool drops_variable(const char *word, const char *previous,
                           const struct runtime_support *runtime) {
  return is_one_of(CLEANERS, word) || clears_environment(word, previous) ||
         (starts_with(word, runtime->variables[0].name) && !strstr(word, runtime->collector));
}

/* Does to the launcher's variables what `env` would do with this word. */
static void follow_env(const char *word, const char *previous) {
  OWNED char *name = must(strndup(word, strcspn(word, "=")));
  OWNED char *entry = format_text("%s=", name);
  if (bears_on_recording(word))
    os_set_variable(name, word + strlen(entry));
  else if (option_patterns_match("-u,--unset", previous) && bears_on_recording(entry))
    os_set_variable(name, NULL);
  else if (clears_environment(word, previous))
    surroundings_restore(&(struct surroundings){0});
}

/* Returns the names of the libraries that it lacks, or NULL. */
static char *inspect_program(const struct finished_run *run, size_t position,
                             struct sighting *sighting) {
  for (size_t at = position; at < run->command->count; at++)
    strings_add(&sighting->arguments, run->command->items[at]);
  sighting->variables = own_recording_variables();
  struct executable file = executable_inspect(sighting->executable);
  sighting->privileged = file.privileged;
  executable_free(&file);
  struct dependencies dependencies = executable_dependencies(sighting->executable, !position);
  if (dependencies.found.count)
    watch_add_library(run->watch, sighting, sighting->executable);
  FOR_EACH (path, dependencies.found)
    watch_add_library(run->watch, sighting, *path);
  char *missing = dependencies.missing.count ? strings_join(&dependencies.missing, ", ") : NULL;
  dependencies_free(&dependencies);
  return missing;
}

/* Then the sample knows better. */
static bool was_sampled(const struct watch *watch, const char *executable) {
  OWNED char *path = os_real_path(executable);
  FOR_EACH (sighting, watch->sightings)
    if (path && sighting->executable && strcmp(sighting->executable, path) == 0)
      return true;
  return false;
}

/* Returns whether it could not start. The dynamic linker exits with 1 for a missing version. */
static bool judge_program(const struct investigation *investigation, const struct finished_run *run,
                          size_t position, struct sighting *sighting) {
  int status = run->supervision->command.ending.status;
  OWNED char *missing = inspect_program(run, position, sighting);
  if (missing && (status == STATUS_NOT_FOUND || status == EXIT_FAILURE)) {
    OWNED char *quoted = shell_word(sighting->executable);
    DIAGNOSE(investigation->diagnoses, MISSING_LIBRARY, quoted, missing);
    sighting_free(sighting);
    return true;
  }
  bool is_of_interest = sighting->privileged;
  FOR_EACH_RUNTIME (runtime)
    is_of_interest |= runtime->linking_shows_use && sighting_uses(sighting, runtime->api);
  if (is_of_interest && !was_sampled(run->watch, sighting->executable))
    APPEND(run->watch->sightings, *sighting);
  else
    sighting_free(sighting);
  return false;
}

static char *program_named(const char *word) {
  char *path = search_path(word);
  struct executable file = executable_inspect(path ? path : "");
  bool is_program = file.kind != KIND_DIRECTORY && path && os_may(MAY_EXECUTE, path);
  executable_free(&file);
  if (is_program)
    return path;
  free(path);
  return NULL;
}

/* The words after any other program are its own business, even those that name a program. */
static bool runs_a_later_word(const struct strings *words, size_t at) {
  return is_one_of(WRAPPERS, words->items[at]) ||
         (is_one_of(SHELLS, words->items[at]) && at + 3 == words->count &&
          strcmp(words->items[at + 1], "-c") == 0);
}

bool inspect_command(const struct investigation *investigation, const struct finished_run *run) {
  char *const *words = run->command->items;
  struct surroundings own = {.variables = own_recording_variables()};
  bool lost_variable[API_COUNT] = {false};
  bool is_refused = false;
  for (size_t at = 0; at < run->command->count; at++) {
    const char *previous = at ? words[at - 1] : "";
    struct sighting sighting = {.executable = program_named(words[at])};
    FOR_EACH_RUNTIME (runtime) {
      sighting.uses[runtime->api].lost_variable = lost_variable[runtime->api];
      lost_variable[runtime->api] |= drops_variable(words[at], previous, runtime);
    }
    if (!sighting.executable)
      follow_env(words[at], previous);
    else if ((is_refused = judge_program(investigation, run, at, &sighting)) ||
             !runs_a_later_word(run->command, at))
      break;
  }
  surroundings_restore(&own);
  return is_refused;
}
