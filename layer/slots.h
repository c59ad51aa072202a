/* For a function of which there are several real ones. Its wrapper comes with an entry point for
 * each slot, which forwards to the real function in that slot. */
#pragma once

#include "recorder/libraries.h"

enum { SLOT_COUNT = 6 };

#define DEFINE_THUNK(slot, ending, result, name, parameters, ...)                                  \
  static result thunk##slot##_##name parameters {                                                  \
    ending wrap_##name((result(*) parameters)real_##name[slot], __VA_ARGS__);                      \
  }

/* `ending` is `return`, or empty if the result is void. */
#define DEFINE_SLOTS(ending, result, name, parameters, ...)                                        \
  static any_function real_##name[SLOT_COUNT];                                                     \
  DEFINE_THUNK(0, ending, result, name, parameters, __VA_ARGS__)                                   \
  DEFINE_THUNK(1, ending, result, name, parameters, __VA_ARGS__)                                   \
  DEFINE_THUNK(2, ending, result, name, parameters, __VA_ARGS__)                                   \
  DEFINE_THUNK(3, ending, result, name, parameters, __VA_ARGS__)                                   \
  DEFINE_THUNK(4, ending, result, name, parameters, __VA_ARGS__)                                   \
  DEFINE_THUNK(5, ending, result, name, parameters, __VA_ARGS__)                                   \
  static const any_function thunks_##name[SLOT_COUNT] = {                                          \
      (any_function)thunk0_##name, (any_function)thunk1_##name, (any_function)thunk2_##name,       \
      (any_function)thunk3_##name, (any_function)thunk4_##name, (any_function)thunk5_##name}
