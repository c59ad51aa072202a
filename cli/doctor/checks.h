/* The findings of `gputap doctor`, and the areas that it examines. */
#pragma once

#include "cli/collectors.h"
#include "cli/probe/isolate.h"

/* An absent vendor is no error: most machines have one at most. */
enum verdict { VERDICT_OK, VERDICT_ABSENT, VERDICT_WARNING, VERDICT_ERROR, VERDICT_COUNT };

struct check {
  const char *area;
  const char *name;
  enum verdict verdict;
  char *detail;
  char *remedy; /* may be NULL */
};

struct examination {
  const char *area;
  const char *output;
  unsigned limit_s;
  char *scratch; /* a directory for trial results, or NULL */
  ARRAY(struct check) checks;
};

PRINTF_LIKE(5)
void add_check(struct examination *examination, const char *name, enum verdict verdict,
               const char *remedy, const char *format, ...);

void examine_machine(struct examination *examination);
void examine_opencl(struct examination *examination);
void examine_hsa(struct examination *examination);
void examine_cuda(struct examination *examination);

/* Returns the collector's path, as a new string, if it is there and loads. */
char *check_collector(struct examination *examination, enum backend api, bool runtime_present);
/* Whether the variable that loads a collector is set, and to something that exists. */
void check_variable(struct examination *examination, enum backend api, const char *variable,
                    const char *separators);
/* Checks access to each device node that matches. Returns how many there are. */
size_t check_device_nodes(struct examination *examination, const char *pattern);

/* Profiles `job` in a child, and checks that the profile has its one command. */
void check_trial(struct examination *examination, const char *device,
                 void (*job)(FILE *, const void *), const void *context);
