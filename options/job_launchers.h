/* What job launchers tell their ranks, as the names of variables. */
#pragma once

enum id_quality {
  ID_UNIQUE,
  ID_MAY_REPEAT, /* made from a process id or a free port */
  ID_REPEATS,    /* a default, or a name that the user chose */
};

enum id_kind {
  ID_NONE,
  ID_TORCH,
  ID_HOROVOD,
  ID_PMIX,
  ID_OPEN_MPI_2,
  ID_MVAPICH,
  ID_INTEL_MPI,
  ID_HYDRA,
  ID_PALS,
  ID_FLUX,
  ID_ALPS,
  ID_SLURM,
  ID_PMI,
  ID_KUBERNETES,
  ID_KIND_COUNT
};

enum { MOST_ID_PARTS = 3, MOST_ID_KINDS = 6 };

/* One way to name a job. It applies if `needs` is set. */
struct id_source {
  const char *needs;
  const char *parts[MOST_ID_PARTS];
  enum id_quality quality;
};

/* It applies if `rank` is a number and `needs`, if any, is set. */
struct job_launcher {
  const char *needs;
  const char *rank;
  const char *ranks;
  const char *local_rank;
  const char *local_ranks;
  enum id_kind ids[MOST_ID_KINDS]; /* the first that applies is used */
};

extern const struct id_source id_sources[ID_KIND_COUNT];
/* Innermost first: torchrun may run under mpirun, and mpirun under Slurm. The last has no rank. */
extern const struct job_launcher job_launchers[];
