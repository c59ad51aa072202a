#include "rcprof/request.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/os/directories.h"
#include "base/os/paths.h"
#include "options/lists.h"
#include "rcprof/environment.h"
#include "rcprof/files/functions.h"
#include "report/output/inputs.h"
#include "support/tools.h"

#include <ctype.h>
#include <errno.h>

enum { DEFAULT_MOST_CALLS = 1000000 };

/* Unlike a list for `run`, it may be of any size, as may each name. */
static void read_names(const struct invocation *invocation, const char *flag, bool are_words,
                       struct strings *names) {
  const char *path = flag_value(invocation, flag);
  const char *problem = NULL;
  OWNED char *text = path ? inputs_read_text(path, &problem) : NULL;
  char *rest = text;
  for (char *line; !problem && (line = list_next_line(&rest));) {
    for (char *name; (name = list_cut_name(&line, &problem));)
      for (char *word; (word = strsep(&name, are_words ? " ,;" : ""));)
        if (*word)
          strings_add(names, word);
  }
  if (path && !problem && !names->count)
    problem = "it lists nothing";
  if (!problem)
    return;
  say("--%s %s is ignored: %s", flag, path, problem);
  strings_free(names);
}

void read_counter_lists(const struct invocation *invocation, struct strings *lists) {
  FOR_EACH (given, invocation->flags) {
    if (strcmp(given->flag->name, "counterfile") != 0)
      continue;
    const char *problem = NULL;
    OWNED char *list = list_read(given->value, &problem);
    inputs_remember(given->value);
    if (!list) {
      say("--counterfile %s is ignored: %s", given->value, problem);
      continue;
    }
    list_split_at_spaces(list);
    strings_add(lists, list);
  }
  if (!lists->count)
    strings_add(lists, "basic");
}

char *without_extension(const char *path) {
  bool known = ends_with(path, ".csv") || ends_with(path, ".atp") || ends_with(path, ".occupancy");
  return must(strndup(path, known ? (size_t)(strrchr(path, '.') - path) : strlen(path)));
}

/* A bare name is a file here, as it was for rcprof, and else one on the path. */
static void find_program(struct rcprof_session *session, const struct invocation *invocation,
                         const char *here) {
  const char *name = invocation->operands.items[0];
  const char *directory = flag_value(invocation, "workingdirectory");
  bool is_here = strchr(name, '/') || os_exists(name);
  OWNED char *on_path = is_here ? NULL : search_path(name);
  session->program = must(os_absolute_path(on_path ? on_path : name));
  if (directory)
    session->directory = must(os_absolute_path(directory));
  else if (on_path || !os_exists(session->program))
    session->directory = format_text("%s", here);
  else
    session->directory = must(strndup(
        session->program, (size_t)MAX(base_name(session->program) - 1 - session->program, 1)));
  for (size_t at = 1; at < invocation->operands.count; at++)
    strings_add(&session->arguments, invocation->operands.items[at]);
}

static void name_outputs(struct rcprof_request *request, const char *here) {
  const char *output = flag_value(request->invocation, "outputfile");
  OWNED char *absolute = must(os_absolute_path(output ? output : variable_or("HOME", here)));
  request->base = output ? without_extension(absolute) : format_text("%s/Session1", absolute);
  request->trace_base = output ? without_extension(absolute) : format_text("%s/apitrace", absolute);
}

static void choose_modes(struct rcprof_request *request) {
  const struct invocation *invocation = request->invocation;
  struct capture_options *options = &request->options;
  request->session.every_packet = flag_value(invocation, "hsaaqlpackettrace");
  options->traces_opencl = flag_value(invocation, "apitrace");
  options->traces_hsa = flag_value(invocation, "hsatrace") || request->session.every_packet;
  request->wants_trace = options->traces_opencl || options->traces_hsa;
  request->wants_occupancy = flag_value(invocation, "occupancy");
  bool on_opencl = flag_value(invocation, "perfcounter");
  bool on_hsa = flag_value(invocation, "hsapmc");
  if ((on_opencl && options->traces_opencl) || (on_hsa && options->traces_hsa))
    say("counters are not read while the same API is traced, since they would distort its times");
  request->wants_counters =
      (on_opencl && !options->traces_opencl) || (on_hsa && !options->traces_hsa);
  if (!request->wants_counters && !request->wants_trace && !request->wants_occupancy) {
    say("no mode was given, so --perfcounter is taken");
    request->wants_counters = on_opencl = true;
  }
  request->session.always_time = on_opencl;
}

static void mention_unused(const struct rcprof_request *request) {
  const bool lists_launches = request->wants_counters || request->wants_occupancy;
  const struct {
    bool used;
    const char *flags;
    const char *mode;
  } uses[] = {
      {request->wants_counters, "counterfile,replay,singlepass,nogputime", "counters"},
      {lists_launches, "kernellistfile,maxkernels,outputseparator", "counters or occupancy"},
      {request->wants_trace, "apifilterfile,maxapicalls,nocollapse,ret,sym", "a trace"},
      {false, "occupancyindex", "--occupancydisplay"},
      {flag_value(request->invocation, "tracesummary"), "atpfile", "--tracesummary"},
  };
  char flag[LONGEST_ITEM];
  for (size_t at = 0; at < COUNT_OF(uses); at++)
    for (const char *rest = uses[at].flags; !uses[at].used && list_next(&rest, flag);)
      if (flag_value(request->invocation, flag))
        say("--%s is ignored without %s", flag, uses[at].mode);
}

static bool read_kernel_files(struct rcprof_request *request) {
  static const char *const kinds[] = {"il", "isa", "cl", "hsail", "all", NULL};
  FOR_EACH (given, request->invocation->flags) {
    char problem[OPTION_PROBLEM_SIZE];
    uint64_t kind = 0;
    if (strcmp(given->flag->name, "kerneloutput") != 0)
      continue;
    if (!option_parse_choice(kinds, given->value, &kind, problem)) {
      usage_error(request->invocation, "--kerneloutput: %s", problem);
      return false;
    }
    request->kernel_files |= 1U << kind;
  }
  if (request->kernel_files & KERNEL_HSAIL)
    say("--kerneloutput hsail is ignored: no runtime uses HSAIL any more");
  return true;
}

static bool read_separator(struct rcprof_request *request) {
  const char *given = flag_value(request->invocation, "outputseparator");
  request->session.separator = *(given ? given : ",");
  if (!given || (*given && !given[1] &&
                 (*given == '\t' || (ispunct((unsigned char)*given) && !strchr(".-_{}", *given)))))
    return true;
  usage_error(request->invocation,
              "--outputseparator: give a tab, or one punctuation mark that is none of .-_{}");
  return false;
}

static void read_lists(struct rcprof_request *request) {
  const struct invocation *invocation = request->invocation;
  if (request->wants_counters)
    read_counter_lists(invocation, &request->counter_lists);
  else
    strings_add(&request->counter_lists, "");
  if (request->wants_counters || request->wants_occupancy)
    read_names(invocation, "kernellistfile", false, &request->options.kernels);
  if (request->wants_trace)
    read_names(invocation, "apifilterfile", true, &request->session.excluded_calls);
  FOR_EACH (name, request->session.excluded_calls)
    if (!rcprof_knows_function(*name))
      say("--apifilterfile: rcprof knew no function '%s'; check its spelling", *name);
}

bool request_read(struct rcprof_request *request, const struct invocation *invocation) {
  const char *name = flag_value(invocation, "sessionname");
  *request = (struct rcprof_request){
      invocation,
      .session = {.name = name ? name : "",
                  .single_pass = flag_value(invocation, "singlepass"),
                  .without_time = flag_value(invocation, "nogputime"),
                  .call_sites = flag_value(invocation, "sym")},
      .options = {.collapses_polls = !flag_value(invocation, "nocollapse"),
                  .mangled = flag_value(invocation, "hsanokerneldemangle"),
                  .most_calls = DEFAULT_MOST_CALLS,
                  .most_kernels = DEFAULT_MOST_KERNELS},
  };
  if (!flag_count(invocation, "maxapicalls", &request->options.most_calls) ||
      !flag_count(invocation, "maxkernels", &request->options.most_kernels) ||
      !flag_count(invocation, "startdelay", &request->delay_ms) ||
      !flag_count(invocation, "profileduration", &request->duration_ms) ||
      !read_kernel_files(request) || !read_separator(request))
    return false;
  OWNED char *here = os_current_directory();
  if (!here) {
    say("the current directory cannot be found: %s", strerror(errno));
    return false;
  }
  choose_modes(request);
  mention_unused(request);
  find_program(&request->session, invocation, here);
  name_outputs(request, here);
  read_lists(request);
  return read_environment(&request->session, invocation);
}

void request_free(struct rcprof_request *request) {
  free(request->session.program);
  free(request->session.directory);
  strings_free(&request->session.arguments);
  strings_free(&request->session.variables);
  strings_free(&request->session.excluded_calls);
  strings_free(&request->options.kernels);
  strings_free(&request->counter_lists);
  free(request->base);
  free(request->trace_base);
}
