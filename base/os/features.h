/* The parts of gputap that not every system has. */
#pragma once

enum feature {
  FEATURE_HSA,
  FEATURE_COUNTERS,
  FEATURE_SAMPLING,
  FEATURE_RCPROF,
  FEATURE_LOADER_CHOICE,
  FEATURE_CONTAINERS,
  FEATURE_PYTHON_PACKAGE,
};

/* A sentence that refuses it by name, without its full stop; or NULL if this system has it. */
const char *os_refusal_of(enum feature feature);
