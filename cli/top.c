#include "base/os/clocks.h"
#include "cli/reading.h"
#include "cli/screen.h"
#include "merge/timeline.h"
#include "report/live.h"

enum { DEFAULT_INTERVAL_NS = NS_PER_SECOND, SHORTEST_INTERVAL_NS = 50 * NS_PER_MS };

/* A frame reaches back over earlier ones that were unknown, but only so far. */
#define FARTHEST_REACH_NS (60 * (uint64_t)NS_PER_SECOND)

struct top_request {
  const struct strings *inputs;
  const char *run;
  uint64_t interval_ns;
  uint64_t frames;
};

/* Only chunks that reach into the interval are read, so a frame does not cost more as a run grows.
 */
static bool draw(const struct top_request *request, struct screen *screen, uint64_t *shown_until) {
  uint64_t now = os_raw_ns();
  struct profile profile;
  bool opened = profile_open(&profile, request->inputs, request->run);
  if (opened) {
    struct query query = default_query();
    query.to = timeline_now(&profile) - (int64_t)(os_raw_ns() - now);
    query.from =
        query.to - (int64_t)MIN(now - *shown_until, request->interval_ns + FARTHEST_REACH_NS);
    query.finds_work_in_flight = true;
    struct terminal terminal = screen_begin_frame(screen);
    int64_t until = write_live(&terminal, &profile, &query, request->interval_ns / 2, screen->rows);
    *shown_until = now - (uint64_t)(query.to - until);
    screen_show_frame(screen);
  } else {
    screen_close(screen);
    say("%s", profile.error);
  }
  profile_close(&profile);
  return opened;
}

static int watch(const struct top_request *request) {
  struct screen screen;
  screen_open(&screen);
  uint64_t until = os_raw_ns() - request->interval_ns;
  for (uint64_t frame = 1;; frame++) {
    if (!draw(request, &screen, &until))
      return EXIT_FAILURE;
    if (frame == request->frames || !screen_wait(&screen, request->interval_ns))
      break;
  }
  screen_close(&screen);
  return EXIT_SUCCESS;
}

static int top(struct invocation *invocation) {
  struct top_request request = {&invocation->operands, flag_value(invocation, "run"),
                                DEFAULT_INTERVAL_NS, 0};
  const char *interval = flag_value(invocation, "interval");
  const char *count = flag_value(invocation, "count");
  char problem[OPTION_PROBLEM_SIZE];
  if (!invocation->operands.count)
    return usage_error(invocation, "name the directory that is being recorded to");
  if (interval && !option_parse_time(interval, &request.interval_ns, problem))
    return usage_error(invocation, "--interval: %s", problem);
  if (request.interval_ns < SHORTEST_INTERVAL_NS)
    return usage_error(invocation, "--interval: it must be 50ms or more");
  if (count && !option_parse_count(count, &request.frames, problem))
    return usage_error(invocation, "--count: %s", problem);
  return watch(&request);
}

static const struct flag flags[] = {
    {"interval", 0, "TIME", "the time that each frame covers (default: 1s)"},
    {"count", 'n', "N", "stop after N frames"},
    RUN_FLAG,
    {0},
};

const struct subcommand top_command = {
    .name = "top",
    .summary = "watch kernels, devices and transfers while programs run",
    .usage = "DIR [OPTION...]",
    .description = "Shows what the devices did in the last interval, again and again. q quits.\n"
                   "Into a pipe or a file, it prints one frame after another.",
    .examples = "  gputap top results\n"
                "  gputap top results --interval 10s --count 6 >> rates.log\n",
    .flags = flags,
    .usage_status = STATUS_USAGE,
    .run = top,
};
