#include "options/job_launchers.h"

#include <stddef.h>

/* Slurm numbers the steps of a requeued job from 0 again, and its plugins build their ids from
 * those numbers. */
#define REQUEUES "SLURM_RESTART_COUNT"

const struct id_source id_sources[ID_KIND_COUNT] = {
    [ID_NONE] = {.quality = ID_REPEATS},
    /* Not TORCHELASTIC_RESTART_COUNT, which each host counts for itself. */
    [ID_TORCH] = {"WORLD_SIZE", {"TORCHELASTIC_RUN_ID", "MASTER_PORT"}, ID_REPEATS},
    [ID_HOROVOD] = {"HOROVOD_GLOO_RENDEZVOUS_PORT",
                    {"HOROVOD_GLOO_RENDEZVOUS_PORT"},
                    ID_MAY_REPEAT},
    [ID_PMIX] = {"PMIX_NAMESPACE", {"PMIX_NAMESPACE"}, ID_MAY_REPEAT},
    [ID_OPEN_MPI_2] = {"OMPI_MCA_ess_base_jobid", {"OMPI_MCA_ess_base_jobid"}, ID_MAY_REPEAT},
    [ID_MVAPICH] = {"MPIRUN_ID", {"MPIRUN_ID"}, ID_MAY_REPEAT},
    [ID_INTEL_MPI] = {"I_MPI_HYDRA_UUID", {"I_MPI_HYDRA_UUID"}, ID_UNIQUE},
    [ID_HYDRA] = {.quality = ID_MAY_REPEAT}, /* in no variable */
    [ID_PALS] = {"PALS_APID", {"PALS_APID", REQUEUES}, ID_UNIQUE},
    /* It counts from the start of its Flux instance, and each batch job has an instance. */
    [ID_FLUX] = {"FLUX_JOB_ID", {"FLUX_JOB_ID"}, ID_MAY_REPEAT},
    [ID_ALPS] = {"ALPS_APP_ID", {"ALPS_APP_ID"}, ID_UNIQUE},
    [ID_SLURM] = {"SLURM_STEP_ID", {"SLURM_JOB_ID", "SLURM_STEP_ID", REQUEUES}, ID_UNIQUE},
    [ID_PMI] = {"PMI_JOBID", {"PMI_JOBID", REQUEUES}, ID_MAY_REPEAT},
    [ID_KUBERNETES] = {.quality = ID_REPEATS}, /* in the pod's host name */
};

/* Many launchers speak MPICH's protocol. */
#define PMI_IDS                                                                                    \
  { ID_INTEL_MPI, ID_HYDRA, ID_FLUX, ID_PALS, ID_SLURM, ID_PMI }

const struct job_launcher job_launchers[] = {
    /* torchrun, DeepSpeed, and what imitates them. A bare RANK may mean anything. */
    {"LOCAL_WORLD_SIZE", "RANK", "WORLD_SIZE", "LOCAL_RANK", "LOCAL_WORLD_SIZE", {ID_TORCH}},
    {"WORLD_SIZE", "RANK", "WORLD_SIZE", "LOCAL_RANK", "LOCAL_SIZE", {ID_TORCH}},
    {NULL,
     "HOROVOD_RANK",
     "HOROVOD_SIZE",
     "HOROVOD_LOCAL_RANK",
     "HOROVOD_LOCAL_SIZE",
     {ID_HOROVOD}},
    {NULL,
     "OMPI_COMM_WORLD_RANK",
     "OMPI_COMM_WORLD_SIZE",
     "OMPI_COMM_WORLD_LOCAL_RANK",
     "OMPI_COMM_WORLD_LOCAL_SIZE",
     {ID_PMIX, ID_OPEN_MPI_2}},
    /* LSF's jsrun */
    {NULL,
     "JSM_NAMESPACE_RANK",
     "JSM_NAMESPACE_SIZE",
     "JSM_NAMESPACE_LOCAL_RANK",
     "JSM_NAMESPACE_LOCAL_SIZE",
     {ID_PMIX}},
    {NULL,
     "MV2_COMM_WORLD_RANK",
     "MV2_COMM_WORLD_SIZE",
     "MV2_COMM_WORLD_LOCAL_RANK",
     "MV2_COMM_WORLD_LOCAL_SIZE",
     {ID_MVAPICH, ID_HYDRA, ID_SLURM}},
    /* MPICH with -pmi-port, whose own PMI_PORT differs from host to host. */
    {"PMI_PORT", "PMI_ID", NULL, "MPI_LOCALRANKID", "MPI_LOCALNRANKS", PMI_IDS},
    {"MPI_LOCALRANKID", "PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS", PMI_IDS},
    {NULL, "FLUX_TASK_RANK", "FLUX_JOB_SIZE", "FLUX_TASK_LOCAL_ID", NULL, {ID_FLUX}},
    {NULL, "PMI_RANK", "PMI_SIZE", "PMI_LOCAL_RANK", "PMI_LOCAL_SIZE", PMI_IDS},
    {NULL, "PALS_RANKID", NULL, "PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE", {ID_PALS}},
    /* A batch script has a rank too, but no step. */
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", NULL, NULL, {ID_SLURM}},
    {NULL, "ALPS_APP_PE", NULL, NULL, NULL, {ID_ALPS}},
    {NULL, "PMIX_RANK", NULL, NULL, NULL, {ID_PMIX}},
    {NULL, "PMI_ID", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS", PMI_IDS},
    {NULL, "JOB_COMPLETION_INDEX", NULL, NULL, NULL, {ID_KUBERNETES}},
    {0},
};
