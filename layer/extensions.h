/* Functions that a program looks up by name. They bypass the dispatch table, and each platform has
 * its own, so a wrapper comes with several entry points that each forward to one real function. */
#pragma once

#include "layer/driver.h"
#include "recorder/libraries.h"

enum { EXTENSION_SLOTS = 6 };

/* Which revision of cl_khr_command_buffer a wrapper's parameters follow. */
enum extension_layout { LAYOUT_ANY, LAYOUT_EARLY, LAYOUT_REVISED };

struct extension {
  const char *name;
  enum extension_layout layout;
  any_function *real;
  const any_function *thunks;
};

#define DEFINE_THUNK(slot, result, name, parameters, ...)                                          \
  static result thunk##slot##_##name parameters {                                                  \
    return wrap_##name((result(*) parameters)real_##name[slot], __VA_ARGS__);                      \
  }

#define DEFINE_EXTENSION(result, name, parameters, ...)                                            \
  static any_function real_##name[EXTENSION_SLOTS];                                                \
  DEFINE_THUNK(0, result, name, parameters, __VA_ARGS__)                                           \
  DEFINE_THUNK(1, result, name, parameters, __VA_ARGS__)                                           \
  DEFINE_THUNK(2, result, name, parameters, __VA_ARGS__)                                           \
  DEFINE_THUNK(3, result, name, parameters, __VA_ARGS__)                                           \
  DEFINE_THUNK(4, result, name, parameters, __VA_ARGS__)                                           \
  DEFINE_THUNK(5, result, name, parameters, __VA_ARGS__)                                           \
  static const any_function thunks_##name[EXTENSION_SLOTS] = {                                     \
      (any_function)thunk0_##name, (any_function)thunk1_##name, (any_function)thunk2_##name,       \
      (any_function)thunk3_##name, (any_function)thunk4_##name, (any_function)thunk5_##name}

/* What to hand the program in place of `real`. `platform` may be NULL. */
void *extension_wrap(cl_platform_id platform, const char *name, void *real);
