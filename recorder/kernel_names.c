#include "recorder/kernel_names.h"

#include "recorder/lock.h"
#include "recorder/recorder.h"
#include "recorder/selection.h"

#include <search.h>
#include <stdlib.h>

static struct guest_lock lock;
static void *names;
static uint64_t last_id;
HOLD_ACROSS_FORKS(lock);

/* A forked child has a file of its own, in which no kernel is described yet. */
static void start_afresh(void) {
  tdestroy(names, free);
  names = NULL;
}
AFTER_FORK_UNDER(lock, start_afresh);

static int compare_names(const void *left, const void *right) {
  return strcmp(((const struct kernel_name *)left)->text,
                ((const struct kernel_name *)right)->text);
}

static struct kernel_name *add(const char *text) {
  size_t size = strlen(text) + 1;
  struct kernel_name *name = malloc(sizeof *name + size);
  if (!name)
    return NULL;
  *name =
      (struct kernel_name){++last_id, selection_wants_kernel(text), memcpy(name + 1, text, size)};
  if (!tsearch(name, &names, compare_names)) {
    free(name);
    return NULL;
  }
  struct field fields[KERNEL_FIELDS] = {
      [KERNEL_ID] = number_field(name->id), [KERNEL_NAME] = text_field(text)};
  recorder_describe(GTAP_KERNEL, fields, COUNT_OF(fields));
  return name;
}

const struct kernel_name *kernel_name_intern(const char *text) {
  if (!guest_lock(&lock))
    return NULL;
  struct kernel_name **found = tfind(&(struct kernel_name){.text = text}, &names, compare_names);
  const struct kernel_name *name = found ? *found : add(text);
  guest_unlock(&lock);
  return name;
}

bool kernel_name_takes_launch(const struct kernel_name *name, uint64_t start) {
  if ((!name || name->wanted) && selection_takes_launch(start))
    return true;
  selection_count_filtered();
  return false;
}
