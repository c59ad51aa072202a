/* What the stand-in driver's two halves share. */
#pragma once

#include "tests/stub/icd.h"

#include <stdbool.h>

struct object {
  const cl_icd_dispatch *dispatch;
  cl_uint references;
  cl_ulong value;     /* a queue's properties, or a buffer's size */
  char *text;         /* a kernel's name, or a program's source */
  cl_program program; /* a kernel's */
  /* Events only. */
  struct object *queue;
  struct object *after;
  cl_int status;
  bool is_kernel;
  bool has_times;
  cl_ulong times[5];
  void (*notify)(cl_event, cl_int, void *);
  void *user_data;
};

/* driver.c */
void *create(cl_ulong value, const char *text, cl_int *status);
cl_int release(struct object *object);
cl_int enqueue(void *queue, bool is_kernel, cl_uint wait_count, const cl_event *wait_list,
               cl_event *out);

/* extensions.c */
enum { PLATFORM_SVM_TYPES = 0x0909 };
extern const cl_bitfield svm_types[3];
void add_extensions(cl_icd_dispatch *table);
