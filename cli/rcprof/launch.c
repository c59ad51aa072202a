#include "cli/rcprof/launch.h"

#include "base/environment.h"
#include "cli/launch/job_control.h"
#include "cli/launch/program.h"
#include "options/output_name.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define HIP_CALLS "hip*,__hip*"

/* rcprof's names are exact, and run's are patterns. */
static char *as_patterns(const char *flag, const struct strings *names) {
  struct text text = {0};
  text_add(&text, "--%s=", flag);
  FOR_EACH (name, *names) {
    for (const char *at = *name; *at; at++)
      text_add(&text, "%s%c", strchr("\\*?[,@", *at) ? "\\" : "", *at);
    text_add(&text, ",");
  }
  return text_take(&text);
}

/* Collectors see only symbols. */
static bool has_demangled_name(const struct strings *names) {
  FOR_EACH (name, *names)
    if (strpbrk(*name, "(<:"))
      return true;
  return false;
}

static void add_selection(struct strings *words, const struct request *request) {
  const struct capture_options *options = &request->options;
  if (request->delay_ms)
    APPEND(*words, format_text("--delay=%" PRIu64 "ms", request->delay_ms));
  if (request->duration_ms)
    APPEND(*words, format_text("--duration=%" PRIu64 "ms", request->duration_ms));
  /* rcprof's files have no place for HIP's calls, and show the HSA calls beneath them. */
  OWNED char *excluded = as_patterns("exclude-calls", &request->session.excluded_calls);
  APPEND(*words, format_text("%s%s", excluded, HIP_CALLS));
  if (request->wants_trace)
    strings_add(words, "--inner-calls");
  /* Else every launch is recorded, and the choice is made when writing. */
  if (request->wants_trace || has_demangled_name(&options->kernels))
    return;
  if (options->kernels.count)
    APPEND(*words, as_patterns("kernels", &options->kernels));
  APPEND(*words, format_text("--launch-count=%" PRIu64, options->most_kernels));
}

/* The caller's, not those in the program's directory. */
static struct settings read_settings_files(void) {
  struct settings settings;
  settings_load_files(&settings, NULL);
  char **spool = &settings.values[OPTION_SPOOL].text;
  OWNED char *here = *spool ? output_name_resolve(*spool) : NULL;
  if (here) {
    free(*spool);
    *spool = escape_percent_signs(here);
  }
  return settings;
}

static struct strings words_for_run(const struct request *request, const char *counters,
                                    const char *directory) {
  struct strings words = {0};
  OWNED char *literal = escape_percent_signs(directory);
  strings_add(&words, "--quiet");
  APPEND(words, format_text("--output=%s", literal));
  if (*counters)
    APPEND(words, format_text("--counters=%s", counters));
  if (*counters && flag_value(request->invocation, "replay") && !request->session.single_pass)
    strings_add(&words, "--replay");
  if (request->wants_trace && request->session.call_sites)
    strings_add(&words, "--stacks");
  if (request->options.traces_hsa)
    strings_add(&words, "--chatty-calls");
  if (request->kernel_files)
    strings_add(&words, "--code");
  add_selection(&words, request);
  strings_add(&words, "--");
  strings_add(&words, request->session.program);
  FOR_EACH (argument, request->session.arguments)
    strings_add(&words, *argument);
  APPEND(words, NULL);
  return words;
}

static bool enter_surroundings(const struct request *request) {
  const struct rcprof_session *session = &request->session;
  if (chdir(session->directory) != 0) {
    say("cannot use %s as the working directory: %s", session->directory, strerror(errno));
    return false;
  }
  if (session->full_environment)
    clearenv();
  else
    setenv("PWD", session->directory, 1);
  FOR_EACH (variable, session->variables) {
    OWNED char *name = must(strndup(*variable, strcspn(*variable, "=")));
    setenv(name, *variable + strlen(name) + 1, 1);
  }
  const char *preload = flag_value(request->invocation, "__preload__");
  if (preload) {
    const char *others = variable_or("LD_PRELOAD", "");
    OWNED char *all = format_text("%s%s%s", preload, *others ? ":" : "", others);
    setenv("LD_PRELOAD", all, 1);
  }
  return true;
}

static int run_in_child(const struct request *request, const char *counters,
                        const char *directory) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  struct strings words = words_for_run(request, counters, directory);
  struct settings files = read_settings_files();
  int status = STATUS_OWN_FAILURE;
  if (enter_surroundings(request))
    status = invoke(&run_command, words.items, &files);
  else
    settings_free(&files);
  strings_free(&words);
  return status;
}

/* The child starts nothing until there is a witness, which must miss no signal that it handles. */
static pid_t fork_with_witness(struct witness *witness) {
  int gate[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate) != 0)
    return -1;
  pid_t child = fork();
  int error = errno;
  if (child > 0) {
    *witness = witness_start();
    send(gate[0], "", 1, MSG_NOSIGNAL);
  }
  close(gate[0]);
  if (!child && read(gate[1], &(char){0}, 1) != 1)
    _exit(STATUS_OWN_FAILURE);
  close(gate[1]);
  errno = error;
  return child;
}

static int wait_passing_signals_on(pid_t child, const sigset_t *signals, struct witness *witness) {
  static const struct timespec interval = {.tv_nsec = (long)JOB_FOLLOW_INTERVAL_MS * NS_PER_MS};
  struct job job = {.child = child};
  int ended = 0;
  while (waitpid(child, &ended, WNOHANG) == 0) {
    int number = sigtimedwait(signals, NULL, &interval);
    if (number == SIGCONT)
      job_continue(&job);
    else if (number > 0 && number != SIGCHLD && !witness_also_got(witness, number))
      kill(child, number);
    job_follow(&job, witness);
  }
  witness_stop(witness);
  job_drop_stops();
  return WIFSIGNALED(ended) ? -WTERMSIG(ended) : WEXITSTATUS(ended);
}

/* `run` changes its process for good and dies of Ctrl-C, after which the files are still due. */
int rcprof_launch(const struct request *request, const char *counters, const char *directory) {
  static const int awaited[] = {SIGCHLD, SIGCONT, SIGHUP,  SIGINT,
                                SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
  sigset_t signals;
  sigset_t mask;
  struct sigaction on_child;
  sigemptyset(&signals);
  for (size_t at = 0; at < COUNT_OF(awaited); at++)
    sigaddset(&signals, awaited[at]);
  sigprocmask(SIG_BLOCK, &signals, &mask);
  job_hold_stops(&signals);
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &on_child);
  fflush(NULL);
  struct witness witness;
  pid_t child = fork_with_witness(&witness);
  if (child < 0)
    say("cannot start a process: %s", strerror(errno));
  int status = child > 0 ? wait_passing_signals_on(child, &signals, &witness) : STATUS_OWN_FAILURE;
  sigaction(SIGCHLD, &on_child, NULL);
  sigprocmask(SIG_SETMASK, &mask, NULL);
  if (!child)
    exit(run_in_child(request, counters, directory));
  return status;
}
