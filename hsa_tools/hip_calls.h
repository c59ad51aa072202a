/* The program's hip* calls, through the tracer callback that HIP offers from 5.4 on. */
#pragma once

#include "hsa_tools/hip_functions.h"
#include "recorder/call.h"

#define HIP_LIBRARY "libamdhip64"

/* HIP does its work on the caller's thread, so HSA's hooks can tell what it is for. */
struct hip_call {
  struct call call;
  const struct hip_function *function;
  bool is_pageable; /* it copies from or to such memory */
};

/* This thread's, or NULL. */
extern _Thread_local const struct hip_call *hip_current_call
    __attribute__((tls_model("initial-exec")));

static inline const struct hip_call *hip_call_in_progress(void) {
  return hip_current_call;
}

static inline bool hip_call_has_role(const struct hip_call *hip, enum hip_role role) {
  return hip && hip->function->roles & role;
}

static inline bool hip_call_has_trait(const struct hip_call *hip, enum gtap_trait trait) {
  return hip && hip->function->described.traits & trait;
}

/* HIP has one callback. This is set while a library is loaded that may ask for it too. */
extern HIDDEN bool hip_calls_may_be_taken;

bool hip_calls_are_recorded(void);

/* Takes the callback away from HIP, for all threads. Returns whether it has to be resumed. */
bool hip_calls_suspend(void);
void hip_calls_resume(void);

/* Hooks HIP if it is loaded by now. It may be in the middle of starting. */
void hip_calls_attach(void);
