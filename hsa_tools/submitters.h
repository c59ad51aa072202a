/* Who gave the device a command: a thread, and the call that it was in. */
#pragma once

#include "hsa_tools/runtime.h"
#include "recorder/call.h"

struct submitter {
  uint64_t index; /* of its packet, plus 1 */
  uint64_t start; /* of the call */
  uint32_t thread;
  uint32_t stack; /* 0 if there is none */
  uint16_t function;
  bool is_recorded;
  bool is_runtime; /* HIP or OpenCL, whose own commands are not wanted */
  bool hip_call_is_missing;
  bool blocks;
  bool is_pageable;
};

/* For the calling thread, which is reserving slots from code at `caller`. */
struct submitter submitter_of_packets(const void *caller);
/* The same for a copy. */
struct submitter submitter_of_copy(const struct call *call);

static inline void submitter_store(struct submitter *place, const struct submitter *submitter,
                                   uint64_t index) {
  memcpy(&place->start, &submitter->start, sizeof *place - offsetof(struct submitter, start));
  STORE_RELEASE(place->index, index + 1);
}

/* A packet whose slot was not reserved through the API is the calling thread's. */
static inline struct submitter submitter_load(const struct submitter *place, uint64_t index) {
  return LOAD_ACQUIRE(place->index) == index + 1 ? *place : submitter_of_packets(NULL);
}
