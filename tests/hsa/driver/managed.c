/* Managed memory. Its pages stay with the host, and only their attributes are kept. A question
 * about several pages is answered for the first. */
#include "tests/hsa/driver/driver.h"

#include <pthread.h>

struct attributes {
  uint32_t preferred_location;
  uint32_t prefetch_location;
  uint32_t flags;
  uint32_t granularity;
  uint32_t access[1 + MOST_GPUS];
};

/* Ranges may overlap, and then the newest counts. */
static struct range {
  struct range *older;
  uint64_t start;
  uint64_t size;
  struct attributes attributes;
} * newest;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct attributes attributes_at(uint64_t address) {
  for (const struct range *range = newest; range; range = range->older)
    if (address - range->start < range->size)
      return range->attributes;
  struct attributes initial = {.preferred_location = KFD_IOCTL_SVM_LOCATION_UNDEFINED,
                               .prefetch_location = KFD_IOCTL_SVM_LOCATION_UNDEFINED,
                               .flags =
                                   KFD_IOCTL_SVM_FLAG_HOST_ACCESS | KFD_IOCTL_SVM_FLAG_COHERENT,
                               .granularity = 9};
  for (size_t node = 0; node < COUNT_OF(initial.access); node++)
    initial.access[node] = KFD_IOCTL_SVM_ATTR_NO_ACCESS;
  return initial;
}

static void remember(uint64_t start, uint64_t size, struct attributes attributes) {
  for (struct range **link = &newest; *link;) {
    struct range *range = *link;
    if (range->start >= start && range->start + range->size <= start + size) {
      *link = range->older;
      free(range);
    } else {
      link = &range->older;
    }
  }
  struct range *range = malloc(sizeof *range);
  *range = (struct range){newest, start, size, attributes};
  newest = range;
}

/* Where the attribute is kept, if it is a plain number. */
static uint32_t *number_for(struct attributes *all, uint32_t type) {
  switch (type) {
  case KFD_IOCTL_SVM_ATTR_PREFERRED_LOC:
    return &all->preferred_location;
  case KFD_IOCTL_SVM_ATTR_PREFETCH_LOC:
    return &all->prefetch_location;
  case KFD_IOCTL_SVM_ATTR_GRANULARITY:
    return &all->granularity;
  default:
    return NULL;
  }
}

/* For access, the value names a GPU and the type is the setting. */
static void set(struct attributes *all, struct kfd_ioctl_svm_attribute one) {
  uint32_t *number = number_for(all, one.type);
  if (number)
    *number = one.value;
  else if (one.type == KFD_IOCTL_SVM_ATTR_SET_FLAGS)
    all->flags |= one.value;
  else if (one.type == KFD_IOCTL_SVM_ATTR_CLR_FLAGS)
    all->flags &= ~one.value;
  else
    all->access[node_of(one.value)] = one.type;
}

static void get(struct attributes *all, struct kfd_ioctl_svm_attribute *one) {
  const uint32_t *number = number_for(all, one->type);
  if (number)
    one->value = *number;
  else if (one->type == KFD_IOCTL_SVM_ATTR_SET_FLAGS)
    one->value = all->flags;
  else if (one->type == KFD_IOCTL_SVM_ATTR_CLR_FLAGS)
    one->value = ~all->flags;
  else
    one->type = all->access[node_of(one->value)];
}

int access_attributes(struct kfd_ioctl_svm_args *request) {
  bool sets = request->op == KFD_IOCTL_SVM_OP_SET_ATTR;
  if (!request->size || (request->start_addr | request->size) % PAGE_BYTES)
    return EINVAL;
  pthread_mutex_lock(&lock);
  struct attributes all = attributes_at(request->start_addr);
  for (uint32_t at = 0; at < request->nattr; at++)
    sets ? set(&all, request->attrs[at]) : get(&all, &request->attrs[at]);
  if (sets)
    remember(request->start_addr, request->size, all);
  pthread_mutex_unlock(&lock);
  return 0;
}
