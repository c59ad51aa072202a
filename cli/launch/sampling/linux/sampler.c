#include "cli/launch/sampling/sampler.h"

#include "base/os/linux/procfs.h"
#include "base/os/threads.h"
#include "cli/launch/sampling/device_watch.h"
#include "cli/launch/sampling/linux/census.h"
#include "cli/launch/sampling/linux/descriptors.h"
#include "cli/launch/sampling/linux/look.h"
#include "cli/launch/sampling/linux/refusals.h"
#include "cli/launch/sampling/pace.h"
#include "options/job.h"
#include "recorder/clock.h"
#include "recorder/recorder.h"

#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  /* Among many idle threads, each round takes about so many. */
  IDLE_LOOKS = 24,
  /* But a thread's waking is noticed within this part of the time that it was idle. */
  IDLE_DIVISOR = 16,
  MOST_URGENT_ANSWERS = 16,
};

struct sampler {
  struct sampling_plan plan;
  struct os_thread thread;
  bool is_started;
  int stop_event;
  uint32_t except;
  struct census census;
  struct gate gate;
  struct device_watch devices;
  struct pace pace;
  uint64_t round;
  uint64_t idle_count; /* in the last round */
};

/* From Linux 6.12, a thread with a short time slice gets a busy CPU at once. Otherwise its looks
 * would tend to come when the program blocks, as they would if timers were bundled. */
static void ask_to_be_prompt(void) {
  enum { SHORTEST_SLICE_NS = 100000 };
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_ns, deadline_ns, period_ns;
  } wish = {sizeof wish, SCHED_OTHER, .nice = getpriority(PRIO_PROCESS, 0),
            .slice_ns = SHORTEST_SLICE_NS};
  prctl(PR_SET_TIMERSLACK, 1L);
  if (!refusal_of(GUARDED_SCHEDULING) && sched_getscheduler(0) == SCHED_OTHER)
    syscall(SYS_sched_setattr, 0, &wish, 0);
}

static void end_all_samples(struct sampler *sampler, uint64_t end) {
  FOR_EACH (thread, sampler->census.threads)
    end_samples(*thread, end);
}

/* Whether an idle thread has its turn in this round. */
static bool is_due(const struct sampler *sampler, const struct watched_thread *thread,
                   uint64_t now) {
  uint64_t stride = sampler->idle_count / IDLE_LOOKS + 1;
  return (sampler->round + thread->files.tid) % stride == 0 ||
         now - thread->looked_at > (now - thread->active_at) / IDLE_DIVISOR;
}

static void look_at_all(struct sampler *sampler) {
  uint64_t now = clock_ticks();
  uint64_t idle_count = 0;
  FOR_EACH (each, sampler->census.threads) {
    struct watched_thread *thread = *each;
    bool is_idle = thread->has_sample && thread->looked_at != thread->active_at;
    idle_count += is_idle;
    if (thread->has_ended || thread->is_left_out || thread->process->is_left_out) {
      end_samples(thread, now);
      watched_thread_release(thread);
    } else if (!gate_admits(&sampler->gate, &thread->process->gate)) {
      end_samples(thread, now);
    } else if (!is_idle || is_due(sampler, thread, now)) {
      look_at(thread, sampler->round);
    }
  }
  sampler->idle_count = idle_count;
}

static void look_at_devices(struct sampler *sampler, bool is_recording) {
  if (!device_watch_begin_round(&sampler->devices, is_recording))
    return;
  MAP_FOR_EACH (entry, &sampler->census.processes)
    device_watch_add_process(&sampler->devices, &((struct watched_process *)entry->value)->gate);
  device_watch_ask(&sampler->devices);
}

static void take_round(struct sampler *sampler) {
  sampler->round++;
  gate_begin_round(&sampler->gate);
  if (!sample_file_is_there() || !sampler->gate.is_open) {
    end_all_samples(sampler, clock_ticks());
    look_at_devices(sampler, false);
    return;
  }
  census_update(&sampler->census);
  MAP_FOR_EACH (entry, &sampler->census.processes) {
    struct watched_process *process = entry->value;
    gate_update(&sampler->gate, &process->gate, &process->identity);
  }
  look_at_all(sampler);
  look_at_devices(sampler, gate_admits_any(&sampler->gate));
}

/* Takes perf's urgent answers meanwhile. Returns false if it is time to stop. */
static bool wait_until(struct sampler *sampler, uint64_t due_ns) {
  struct pollfd events[MOST_URGENT_ANSWERS + 1] = {{sampler->stop_event, POLLIN, 0}};
  struct watched_thread *threads[COUNT_OF(events)] = {NULL};
  size_t count = 1;
  FOR_EACH (thread, sampler->census.threads) {
    if ((*thread)->awaits_perf && (*thread)->place_at_look && count < COUNT_OF(events)) {
      threads[count] = *thread;
      events[count++] = (struct pollfd){perf_descriptor((*thread)->probe), POLLIN, 0};
    }
  }
  for (uint64_t now = os_steady_ns();; now = os_steady_ns()) {
    struct timespec rest = as_timespec(due_ns - MIN(due_ns, now));
    if (ppoll(events, count, &rest, NULL) <= 0 || events[0].revents)
      return !events[0].revents;
    for (size_t at = 1; at < count; at++) {
      if (events[at].revents & ~POLLIN ||
          (events[at].revents && perf_has_answer(threads[at]->probe))) {
        take_perf_answer(threads[at], clock_ticks());
        events[at].fd = -1;
      }
    }
  }
}

static bool wait_for_round(struct sampler *sampler) {
  uint64_t due_ns = pace_next_round(&sampler->pace);
  uint64_t now_ns = os_steady_ns();
  uint64_t due = clock_ticks() + recorder_ticks_in(due_ns - MIN(due_ns, now_ns));
  if (sample_file_round_is_late())
    end_all_samples(sampler, due);
  bool goes_on = wait_until(sampler, due_ns);
  if (clock_ticks() > due + recorder_ticks_in(LONGEST_DELAY_NS))
    end_all_samples(sampler, due);
  return goes_on;
}

static void sample_until_stopped(void *context) {
  struct sampler *sampler = context;
  prctl(PR_SET_NAME, "sampler");
  ask_to_be_prompt();
  sample_file_begin(&sampler->plan);
  sampler->census = census_create(sampler->plan.settings, sampler->plan.root, sampler->except);
  sampler->gate = gate_create(&sampler->plan);
  sampler->pace = pace_create(settings_sample_rate(sampler->plan.settings));
  sampler->devices = device_watch_create(settings_sample_rate(sampler->plan.settings));
  while (wait_for_round(sampler))
    take_round(sampler);
  sample_file_is_there();
  end_all_samples(sampler, clock_ticks());
  device_watch_finish(&sampler->devices);
  sample_file_end();
  census_free(&sampler->census);
  gate_free(&sampler->gate);
  address_spaces_finish();
}

struct sampler *sampler_create(const struct sampling_plan *plan) {
  const struct settings *settings = plan->settings;
  const char *ranks = settings->values[OPTION_RANKS].text;
  uint64_t rank = job_from_environment().rank;
  if (!settings_sample_rate(settings) || settings->values[OPTION_PASSTHROUGH].number ||
      (ranks && rank != GTAP_UNKNOWN && !option_ranges_include(ranks, rank)) || !procfs_is_usable())
    return NULL;
  refusals_try_calls();
  struct sampler *sampler = NEW(struct sampler);
  sampler->plan = *plan;
  sampler->stop_event = -1;
  return sampler;
}

void sampler_start(struct sampler *sampler, uint32_t except) {
  if (!sampler)
    return;
  descriptors_prepare();
  if (!sampler->plan.settings->values[OPTION_NO_LINES].number)
    perf_prepare();
  sampler->except = except;
  sampler->stop_event = eventfd(0, EFD_CLOEXEC);
  sampler->is_started =
      sampler->stop_event >= 0 && os_thread_start(&sampler->thread, sample_until_stopped, sampler);
}

void sampler_finish(struct sampler *sampler) {
  if (sampler && sampler->is_started) {
    eventfd_write(sampler->stop_event, 1);
    os_thread_join(&sampler->thread);
  }
  if (sampler && sampler->stop_event >= 0)
    close(sampler->stop_event);
  free(sampler);
}
