/* The finding that a device ran below its clock. */
#include "analysis/describe.h"
#include "analysis/findings/detector.h"
#include "support/units.h"

#include <inttypes.h>

/* A driver may give a reason for a moment while it changes the clock. */
enum { FEWEST_STATES = 3, LEAST_PERCENT = 10 };

static const struct {
  const char *words;
  const char *remedy;
} causes[GTAP_CLOCK_REASON_COUNT] = {
    [GTAP_CLOCK_TEMPERATURE] = {"its temperature",
                                "Check its fans and airflow, or use another device. Until then, "
                                "its timings depend on how warm it is."},
    [GTAP_CLOCK_POWER_SUPPLY] = {"a signal from the power supply",
                                 "Have the machine's power supplies and the device's cables "
                                 "checked, or use another machine."},
    [GTAP_CLOCK_HARDWARE] = {"a hardware slow-down",
                             "That protects it from heat or from too much current. Have its "
                             "cooling and power checked, or use another device."},
    [GTAP_CLOCK_POWER_CAP] = {"its power cap",
                              "Ask an administrator whether the cap can be raised. If it is at its "
                              "highest, this is the device's speed under such a load: compare "
                              "timings only at like clocks."},
};

static bool is_throttled(const struct device_clocks *use) {
  return use->throttled.count >= FEWEST_STATES &&
         use->throttled.kernel_ns / LEAST_PERCENT >= use->working.kernel_ns / 100;
}

static enum gtap_clock_reason main_cause(const struct device_clocks *use) {
  enum gtap_clock_reason most = 0;
  for (enum gtap_clock_reason cause = 0; cause < GTAP_CLOCK_REASON_COUNT; cause++)
    if (use->cause_ns[cause] > use->cause_ns[most])
      most = cause;
  return most;
}

static void show_levels(struct finding *finding, const struct level_totals *levels) {
  const struct level_totals *power = &levels[DEVICE_STATE_POWER];
  const struct level_totals *limit = &levels[DEVICE_STATE_POWER_LIMIT];
  const struct level_totals *temperature = &levels[DEVICE_STATE_TEMPERATURE];
  if (power->ns && limit->ns)
    SHOW(finding, "meanwhile it drew %.0f W, with a cap of %.0f W",
         level_mean(power) / MILLIWATTS_PER_WATT, level_mean(limit) / MILLIWATTS_PER_WATT);
  if (temperature->ns)
    SHOW(finding, "its temperature reached %" PRIu64 " C", temperature->most);
}

static void show_causes(struct finding *finding, const struct device_clocks *use) {
  for (enum gtap_clock_reason cause = 0; cause < GTAP_CLOCK_REASON_COUNT; cause++)
    if (use->cause_ns[cause] && use->cause_ns[cause] != use->throttled.kernel_ns)
      SHOW(finding, "%s of that time was due to %s", as_time(use->cause_ns[cause]).text,
           causes[cause].words);
  if (use->throttled.reason_ns[GTAP_CLOCK_SETTING])
    SHOW(finding, "a setting limits its clock too, so the maximum may be out of reach");
}

/* A new string, which is empty if the clocks are not known. */
static char *describe_clock(const struct device_clocks *use) {
  const struct level_totals *clock = &use->throttled.levels[DEVICE_STATE_CLOCK];
  if (!clock->ns || !use->max_clock_mhz)
    return format_text("%s", "");
  return format_text(" Its clock was then %.0f MHz on average, and its maximum is %" PRIu64 " MHz.",
                     level_mean(clock), use->max_clock_mhz);
}

static void describe(struct finding *finding, const struct profile *profile,
                     const struct device *device, const struct device_clocks *use) {
  enum gtap_clock_reason cause = main_cause(use);
  bool has_hosts = profile->machines.entries.count > 1;
  OWNED char *name = describe_group(&(struct row_key){.device = device});
  OWNED char *clock = describe_clock(use);
  bool has_one_cause = use->cause_ns[cause] == use->throttled.kernel_ns;
  SAY(finding, "Device %s%s%s was throttled %s %s for %s of its %s of sampled kernel time.%s", name,
      has_hosts ? " on " : "", has_hosts ? device->host : "", has_one_cause ? "by" : "mostly by",
      causes[cause].words, as_time(use->throttled.kernel_ns).text,
      as_time(use->working.kernel_ns).text, clock);
  finding->remedy = causes[cause].remedy;
  show_causes(finding, use);
  show_levels(finding, use->throttled.levels);
}

/* Kernels that wait for memory gain little from a higher clock, so no saving is claimed. */
static void throttled(const struct subject *subject, struct finding *finding) {
  const struct profile *profile = subject->analysis->profile;
  const struct device_clocks *uses = subject->analysis->clocks.devices;
  const struct device *worst = NULL;
  size_t affected = 0;
  FOR_EACH (entry, profile->devices.entries) {
    const struct device *device = *entry;
    const struct device_clocks *use = &uses[device->number];
    if (!is_throttled(use))
      continue;
    affected++;
    if (!worst || use->throttled.kernel_ns > uses[worst->number].throttled.kernel_ns)
      worst = device;
  }
  if (worst)
    describe(finding, profile, worst, &uses[worst->number]);
  if (affected > 1)
    SHOW(finding, "the worst of %zu devices that were throttled", affected);
}

const struct detector clock_detectors[] = {
    {"throttled", throttled, ASKS_PROFILE, 0, NULL},
    {0},
};
