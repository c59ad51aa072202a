/* Finds the innermost frame of a stack that is the user's own. */
#pragma once

#include "merge/stacks.h"

/* A line of source code; or, without debug information, a function or an address. */
struct own_line {
  struct own_line_key {
    const char *file;
    uint64_t line;
    const char *function; /* only if there is no file, or one such as "<stdin>" */
    const char *library;  /* these two only if there is no file */
    uint64_t offset;
  } key;
  struct frame frame; /* the first that was found there */
};

struct stack_owner {
  const struct own_line *line; /* NULL if no frame is the user's */
  const struct stack *node;    /* that has it */
  size_t inlined;              /* its place among that node's frames */
  /* It has no source, or it belongs to a program that is wholly installed. In a process that gives
   * no GPU work, such as a shell, that is not the user's code. */
  bool is_guess;
  bool is_runtime_thread; /* a GPU runtime started the thread */
};

/* It looks into as few binaries as it can, and once for each stack. `stack` may be NULL. */
const struct stack_owner *stack_owner(struct profile *profile, const struct stack *stack);

/* One for all frames at that place. The frame's texts must last as long as the profile. */
const struct own_line *own_line_at(struct profile *profile, const struct frame *frame);

/* By file and line. NULL comes last. */
int own_line_compare(const struct own_line *a, const struct own_line *b);

/* By file and function. Neither may be NULL. */
int own_functions_compare(const struct own_line *a, const struct own_line *b);

/* "train.py:12"; or as describe_frame, if there is no file. A new string. */
char *describe_line(const struct own_line *line);
/* The same with its function, whose name is shortened: "load (train.py:12)". */
char *describe_own_site(const struct own_line *line);

void own_lines_free(struct profile *profile);
