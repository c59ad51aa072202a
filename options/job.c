#include "options/job.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/macros.h"
#include "base/os/clocks.h"
#include "base/os/processes.h"
#include "format/records.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Innermost first: torchrun may run under mpirun, and mpirun under Slurm. */
static const struct {
  const char *rank;
  const char *ranks;
  const char *local_rank;
  const char *local_ranks;
  const char *id[2];
} job_launchers[] = {
    {"RANK",
     "WORLD_SIZE",
     "LOCAL_RANK",
     "LOCAL_WORLD_SIZE",
     {"TORCHELASTIC_RUN_ID", "MASTER_PORT"}},
    {"OMPI_COMM_WORLD_RANK",
     "OMPI_COMM_WORLD_SIZE",
     "OMPI_COMM_WORLD_LOCAL_RANK",
     "OMPI_COMM_WORLD_LOCAL_SIZE",
     {"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid"}},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS", {"PMI_JOBID", "SLURM_STEP_ID"}},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", NULL, NULL, {"SLURM_JOB_ID", "SLURM_STEP_ID"}},
};

static uint64_t number_variable(const char *name) {
  const char *text = name ? os_variable(name) : NULL;
  if (!text || !*text || text[strspn(text, "0123456789")])
    return GTAP_UNKNOWN;
  return strtoull(text, NULL, 10);
}

/* MPICH sets no job id. Its proxy on each host is told where mpiexec listens, which will do. */
static void name_after_hydra(char id[RUN_ID_SIZE]) {
  static const char flag[] = "--control-port";
  enum { MOST_ANCESTORS = 16 };
  struct process_status process = {0};
  for (int up = 0;
       up < MOST_ANCESTORS && os_process_status(process.parent, &process) && process.parent; up++) {
    size_t length = 0;
    char *words = os_process_arguments(process.parent, &length);
    const char *found =
        words && strstr(words, "hydra_pmi_proxy") ? memmem(words, length, flag, sizeof flag) : NULL;
    if (found)
      snprintf(id, RUN_ID_SIZE, "job-%s", found + sizeof flag);
    free(words);
    if (found)
      return;
  }
}

struct job job_from_environment(void) {
  for (size_t at = 0; at < COUNT_OF(job_launchers); at++) {
    struct job job = {.rank = number_variable(job_launchers[at].rank),
                      .ranks = number_variable(job_launchers[at].ranks),
                      .local_rank = number_variable(job_launchers[at].local_rank),
                      .local_ranks = number_variable(job_launchers[at].local_ranks)};
    /* A batch script has a rank but no step, and a bare RANK may mean anything. */
    bool needs_size = starts_with(job_launchers[at].rank, "SLURM") || at == 0;
    if (job.rank == GTAP_UNKNOWN || (needs_size && job.ranks == GTAP_UNKNOWN))
      continue;
    /* Commands typed one after another in a one-task shell are separate runs. */
    if (job.ranks != 1) {
      snprintf(job.id, sizeof job.id, "job-%.48s-%.24s", variable_or(job_launchers[at].id[0], ""),
               variable_or(job_launchers[at].id[1], ""));
      if (starts_with(job_launchers[at].rank, "PMI"))
        name_after_hydra(job.id);
      for (size_t length = strlen(job.id); job.id[length - 1] == '-';)
        job.id[--length] = '\0';
      make_safe_for_file_name(job.id);
    }
    return job;
  }
  return (struct job){.rank = GTAP_UNKNOWN,
                      .ranks = GTAP_UNKNOWN,
                      .local_rank = GTAP_UNKNOWN,
                      .local_ranks = GTAP_UNKNOWN};
}

void job_run_id(char id[RUN_ID_SIZE]) {
  const char *given = variable_or(RUN_ID_VARIABLE, "");
  struct job job = job_from_environment();
  snprintf(id, RUN_ID_SIZE, "%s", *given ? given : job.id);
  make_safe_for_file_name(id);
}

uint64_t job_elapsed_ns(void) {
  uint64_t start = number_variable(RUN_START_VARIABLE);
  uint64_t now = os_wall_ns();
  return start < now ? now - start : 0;
}
