/* The .occupancy file: a row for each launch. What is not known is -1, as readers want numbers. */
#include "analysis/occupancy/device_limits.h"
#include "analysis/occupancy/occupancy.h"
#include "base/files.h"
#include "rcprof/files/headers.h"
#include "rcprof/files/words.h"
#include "support/units.h"

const struct occupancy_column occupancy_columns[OCCUPANCY_COLUMNS] = {
    {"Thread ID", "ThreadID"},
    {"Kernel Name", "KernelName"},
    {"Device Name", "DeviceName"},
    {"Number of compute units", "ComputeUnits"},
    {"Max. number of wavefronts per CU", "MaxWavesPerComputeUnit"},
    {"Max. number of work-group per CU", "MaxWorkGroupPerComputeUnit"},
    {"Max. number of VGPR", "MaxVGPRs"},
    {"Max. number of SGPR", "MaxSGPRs"},
    {"Max. amount of LDS", "MaxLDS"},
    {"Number of VGPR used", "UsedVGPRs"},
    {"Number of SGPR used", "UsedSGPRs"},
    {"Amount of LDS used", "UsedLDS"},
    {"Size of wavefront", "WavefrontSize"},
    {"Work-group size", "WorkGroupSize"},
    {"Wavefronts per work-group", "WavesPerWorkGroup"},
    {"Max work-group size", "MaxWorkGroupSize"},
    {"Max wavefronts per work-group", "MaxWavesPerWorkGroup"},
    {"Global work size", "GlobalWorkSize"},
    {"Maximum global work size", "MaxGlobalWorkSize"},
    {"Nbr VGPR-limited waves", "WavesLimitedByVGPR"},
    {"Nbr SGPR-limited waves", "WavesLimitedBySGPR"},
    {"Nbr LDS-limited waves", "WavesLimitedByLDS"},
    {"Nbr of WG-limited waves", "WavesLimitedByWorkgroup"},
    {"Kernel occupancy", "Occupancy"},
    {"Graphics IP Version", "DeviceGfxIpVer"},
    {"Number of SIMDs per CU", "SimdsPerCU"},
};

/* The columns that follow the names. */
enum {
  UNITS,
  MOST_WAVES,
  MOST_GROUPS,
  MOST_REGISTERS,
  MOST_SCALARS,
  MOST_SHARED,
  REGISTERS,
  SCALARS,
  SHARED,
  WAVE_SIZE,
  GROUP_SIZE,
  WAVES_PER_GROUP,
  LARGEST_GROUP,
  MOST_WAVES_PER_GROUP,
  GLOBAL_SIZE,
  LARGEST_GLOBAL_SIZE,
  WAVES_BY_REGISTERS,
  WAVES_BY_SCALARS,
  WAVES_BY_SHARED,
  WAVES_BY_GROUPS,
  PERCENTAGE,
  GENERATION,
  SIMDS,
  FIGURES
};

static struct occupancy occupancy_of_work(const struct captured_command *work) {
  struct configuration_key key = configuration_key_of(&work->kept.command);
  return occupancy_of(&key);
}

const char *occupancy_missing(const struct captured_command *work) {
  return occupancy_of_work(work).unknown;
}

static uint64_t product_of(const uint64_t sizes[3]) {
  uint64_t product = sizes[0];
  for (size_t at = 1; at < 3 && sizes[0] != GTAP_UNKNOWN && sizes[at] != GTAP_UNKNOWN; at++)
    product *= sizes[at];
  return product;
}

/* 9 for gfx90a, and 11 for gfx1100. */
static uint64_t generation_of(const char *architecture) {
  if (!starts_with(architecture, "gfx"))
    return GTAP_UNKNOWN;
  const char *digits = architecture + strlen("gfx");
  size_t length = strcspn(digits, ":");
  OWNED char *leading = must(strndup(digits, length - MIN(length, 2)));
  return strtoull(leading, NULL, 10);
}

static void add_limits(uint64_t figures[FIGURES], const struct occupancy *occupancy,
                       const struct command *command) {
  enum { ADDRESSABLE_SCALARS = 104, GROUP_LIMIT = 1024, KIB = 1024 };
  const char *problem = NULL;
  const struct device_limits *device =
      device_limits_of(configuration_key_of(command).architecture, &problem);
  uint64_t joined = occupancy->simds / device->simds;
  uint64_t by_groups = occupancy->allowed[LIMITED_BY_GROUPS];
  if (figures[UNITS] != GTAP_UNKNOWN)
    figures[UNITS] /= joined;
  figures[MOST_WAVES] = occupancy->most_waves;
  figures[MOST_GROUPS] = occupancy->most_groups;
  figures[MOST_REGISTERS] = device->registers_per_simd / occupancy->wave_size;
  figures[MOST_SCALARS] = device->scalars_per_simd ? ADDRESSABLE_SCALARS : GTAP_UNKNOWN;
  figures[MOST_SHARED] = device->shared_kib.items[device->shared_kib.count - 1] * KIB * joined;
  figures[WAVE_SIZE] = occupancy->wave_size;
  figures[WAVES_PER_GROUP] = occupancy->waves_per_group;
  figures[LARGEST_GROUP] = GROUP_LIMIT;
  figures[MOST_WAVES_PER_GROUP] = GROUP_LIMIT / occupancy->wave_size;
  figures[WAVES_BY_REGISTERS] = MIN(occupancy->allowed[LIMITED_BY_REGISTERS], by_groups);
  figures[WAVES_BY_SCALARS] = MIN(occupancy->allowed[LIMITED_BY_SCALAR_REGISTERS], by_groups);
  figures[WAVES_BY_SHARED] = MIN(occupancy->allowed[LIMITED_BY_SHARED_MEMORY], by_groups);
  figures[WAVES_BY_GROUPS] = by_groups;
  figures[GENERATION] = generation_of(command->device->architecture);
  figures[SIMDS] = occupancy->simds;
}

static void write_row(FILE *out, const struct captured_command *work, char separator) {
  const struct command *command = &work->kept.command;
  uint64_t figures[FIGURES];
  for (size_t at = 0; at < FIGURES; at++)
    figures[at] = GTAP_UNKNOWN;
  figures[UNITS] = command->device ? command->device->compute_units : GTAP_UNKNOWN;
  figures[REGISTERS] = command->resources.registers;
  figures[SCALARS] = command->resources.scalar_registers;
  figures[SHARED] = command->resources.shared_bytes;
  figures[GROUP_SIZE] = product_of(command->shape.local);
  figures[GLOBAL_SIZE] = product_of(command->shape.global);
  struct occupancy occupancy = occupancy_of_work(work);
  if (!occupancy.unknown)
    add_limits(figures, &occupancy, command);

  OWNED char *kernel = as_cell(work->name, separator);
  OWNED char *word = device_word(command->device);
  OWNED char *device = as_cell(word, separator);
  fprintf(out, "%s%c%s%c%s",
          work->kept.event.thread == GTAP_UNKNOWN ? "-1" : as_plain(work->kept.event.thread).text,
          separator, kernel, separator, device);
  for (size_t at = 0; at < FIGURES; at++) {
    fputc(separator, out);
    if (at == PERCENTAGE && !occupancy.unknown)
      fprintf(out, "%g", 100.0 * (double)occupancy.waves / (double)occupancy.most_waves);
    else
      fputs(figures[at] == GTAP_UNKNOWN ? "-1" : as_plain(figures[at]).text, out);
  }
  fputc('\n', out);
}

void write_occupancy_file(FILE *out, const struct capture *capture,
                          const struct rcprof_session *session) {
  write_version_header(out, "# ");
  write_program_headers(out, "# ", session);
  fprintf(out, "# ListSeparator=%c\n# KernelCount=%zu\n", session->separator, capture->listed);
  for (size_t at = 0; at < OCCUPANCY_COLUMNS; at++)
    fprintf(out, "%s%c", occupancy_columns[at].title,
            at + 1 < OCCUPANCY_COLUMNS ? session->separator : '\n');
  FOR_EACH (work, capture->works)
    if (work->listed)
      write_row(out, work, session->separator);
}
