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
  const struct kernel_name *a = left;
  const struct kernel_name *b = right;
  int order = COMPARE(a->program, b->program);
  if (!order)
    order = strcmp(a->text, b->text);
  return order ? order : strcmp(a->options, b->options);
}

static void describe(struct kernel_name *name) {
  struct field fields[KERNEL_FIELDS] = {[KERNEL_ID] = number_field(name->id),
                                        [KERNEL_NAME] = text_field(name->text),
                                        [KERNEL_PROGRAM] = number_field(name->program),
                                        [KERNEL_OPTIONS] =
                                            text_field(*name->options ? name->options : NULL)};
  recorder_describe_renewable(&name->expiry, GTAP_KERNEL, fields, COUNT_OF(fields));
}

static struct kernel_name *add(const struct kernel_name *key) {
  size_t text_size = strlen(key->text) + 1;
  size_t options_size = strlen(key->options) + 1;
  struct kernel_name *name = malloc(sizeof *name + text_size + options_size);
  if (!name)
    return NULL;
  char *text = memcpy(name + 1, key->text, text_size);
  char *options = memcpy(text + text_size, key->options, options_size);
  *name =
      (struct kernel_name){++last_id, selection_wants_kernel(text), text, key->program, options, 0};
  if (!tsearch(name, &names, compare_names)) {
    free(name);
    return NULL;
  }
  describe(name);
  return name;
}

const struct kernel_name *kernel_name_intern_variant(const char *text, uint64_t program,
                                                     const char *options) {
  struct kernel_name key = {.text = text, .program = program, .options = options ? options : ""};
  if (!guest_lock(&lock))
    return NULL;
  struct kernel_name **found = tfind(&key, &names, compare_names);
  const struct kernel_name *name = found ? *found : add(&key);
  guest_unlock(&lock);
  return name;
}

const struct kernel_name *kernel_name_intern(const char *text) {
  return kernel_name_intern_variant(text, GTAP_UNKNOWN, NULL);
}

bool kernel_name_takes_launch(const struct kernel_name *name, uint64_t start) {
  if ((name && !name->wanted) || !selection_takes_launch(start)) {
    selection_count_filtered();
    return false;
  }
  /* Two threads may both do this, which costs a record and no more. */
  if (name && description_has_expired(LOAD_RELAXED(name->expiry)))
    describe((struct kernel_name *)name);
  return true;
}
