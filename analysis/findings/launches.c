/* Findings on how kernels are launched and waited for. */
#include "analysis/describe.h"
#include "analysis/findings/detector.h"
#include "analysis/findings/objects.h"
#include "support/short_names.h"

#include <inttypes.h>

enum {
  FEWEST_WAITS = 10,
  FEWEST_TINY_KERNELS = 200,
  TINY_KERNEL_NS = 10000,
};

static bool is_needless_wait(const struct subject *subject, const struct operation *operation) {
  return operation->key.action == ACTION_WAIT &&
         !has_trait(operation, TRAIT_AFTER_DOWNLOAD | TRAIT_INFERRED) &&
         operation->count >= FEWEST_WAITS && !edit_of(subject->earlier, operation)->no_wait;
}

static void wait_after_launch(const struct subject *subject, struct finding *finding) {
  struct culprits waits = find_culprits(subject, is_needless_wait);
  keep_frequent(&waits);
  if (waits.count) {
    FOR_EACH (wait, waits.all)
      edit_scale(subject->edit, *wait, 0);
    edit_remove_lines(subject->edit, subject->earlier, LAUNCHING_TIME);
    const struct operation *main = point_at(subject, finding, &waits);
    SAY(finding,
        "The host waits for the device %s%s, and copies no result. Each time, the device runs out "
        "of "
        "work.",
        how_often(subject, &waits).text, at_line(finding->site).text);
    SHOW(finding, "it waits in %s, for %s in all", main->key.name ? main->key.name : "a call",
         as_time(waits.call_ns).text);
    if (2 * subject->graph->ordering_waits >= waits.count)
      finding->remedy =
          "Remove that wait, unless the host then touches memory that the device uses. No queue "
          "keeps the next command behind that work, so have it wait for an event or a barrier.";
  }
  culprits_free(&waits);
}

static bool makes_kernel(const struct operation *operation) {
  return operation && operation->key.action == ACTION_CREATE &&
         is_about_object(operation, "kernel");
}

/* The host's time for each launch, over all of them. Making the kernel anew is no part of it. */
static double cost_of_a_launch(const struct wait_graph *graph) {
  double ns = 0;
  uint64_t launches = 0;
  FOR_EACH (share, graph->shares)
    if (share->is_launching && !makes_kernel(share->kind->key.before) &&
        !makes_kernel(share->kind->key.after))
      ns += share->fraction * (double)share->kind->ns;
  FOR_EACH_OPERATION (operation, graph)
    launches += has_command(operation) ? operation->count : 0;
  return ns / (double)MAX(launches, 1);
}

static bool is_single_launch(const struct subject *subject, const struct operation *operation) {
  (void)subject;
  return operation->key.action == ACTION_KERNEL &&
         !has_trait(operation, TRAIT_IN_BATCH | TRAIT_FIRST_LAUNCH);
}

static void tiny_kernels(const struct subject *subject, struct finding *finding) {
  struct culprits launches = find_culprits(subject, is_single_launch);
  double launch_ns = cost_of_a_launch(subject->graph);
  struct culprits tiny = {0};
  FOR_EACH (each, launches.all)
    if ((double)(*each)->device_ns < MAX(launch_ns, TINY_KERNEL_NS) * (double)(*each)->count)
      add_culprit(&tiny, *each);
  if (tiny.count >= FEWEST_TINY_KERNELS) {
    FOR_EACH (kernel, tiny.all) {
      struct operation_edit *costs = edit_of(subject->edit, *kernel);
      costs->call = costs->overhead = costs->stall = 0;
    }
    remove_objects_beside(subject, &tiny);
    edit_remove_lines(subject->edit, subject->earlier, LAUNCHING_TIME);
    const struct operation *main = point_at(subject, finding, &tiny);
    OWNED char *name = short_kernel_name(main->key.name);
    SAY(finding,
        "Kernels such as %s%s run for only %s each, less than it takes to launch them. They are "
        "launched %s.",
        name, at_line(finding->site).text, as_time(tiny.device_ns / tiny.count).text,
        how_often(subject, &tiny).text);
    SHOW(finding, "their %s launches ran for %s in all", as_count(tiny.count).text,
         as_time(tiny.device_ns).text);
  }
  culprits_free(&tiny);
  culprits_free(&launches);
}

static bool has_small_grid(const struct subject *subject, const struct operation *operation) {
  return operation->unused_ns > 0 && edit_of(subject->earlier, operation)->device > 0;
}

static void small_grids(const struct subject *subject, struct finding *finding) {
  struct culprits small = find_culprits(subject, has_small_grid);
  uint64_t kernel_ns = 0;
  FOR_EACH_OPERATION (operation, subject->graph)
    kernel_ns += operation->key.action == ACTION_KERNEL ? operation->device_ns : 0;
  /* Small kernels that run side by side may fill the device together. */
  if (small.count && kernel_ns / 3 * 2 <= exposed_ns(&timing_of(subject)->device, WORK_COMPUTE)) {
    FOR_EACH (kernel, small.all)
      edit_of(subject->edit, *kernel)->device *=
          MAX(1 - (*kernel)->unused_ns / (double)(*kernel)->device_ns, 0);
    const struct operation *main = point_at(subject, finding, &small);
    OWNED char *name = short_kernel_name(main->key.name);
    OWNED char *shape = describe_group(&(struct row_key){.shape = main->small_shape});
    SAY(finding, "%s%s has work for only %" PRIu64 " of the device's %" PRIu64 " compute units.",
        name, at_line(finding->site).text, group_count(&main->small_shape, main->key.device),
        main->key.device->compute_units);
    SHOW(finding, "its sizes are %s", or_unknown(shape));
    SHOW(finding, "such launches take %s%% of the kernels' time",
         as_percent(small.device_ns, kernel_ns).text);
  }
  culprits_free(&small);
}

const struct detector launch_detectors[] = {
    {"wait-after-launch", wait_after_launch, EDITS_GRAPH | IS_EASY | OVERLAPS, 0,
     "Remove that wait, unless the host then touches memory that the device uses. A queue keeps "
     "its commands in order."},
    {"tiny-kernels", tiny_kernels, EDITS_GRAPH, 0,
     "Fuse them, give each launch more work, or launch them as a graph or command buffer."},
    {"small-grids", small_grids, EDITS_GRAPH, 0,
     "Launch more work-groups: split the work finer, batch it, or run such kernels side by side."},
    {0},
};
