/* What is known of a command when it is submitted. Thousands may be in flight, and fresh memory is
 * most of what they cost, so this takes half the room of the record that it stands for. */
#pragma once

#include "hsa_tools/submitters.h"
#include "recorder/command.h"

struct hsa_command {
  uint64_t id;
  uint64_t start; /* of the call */
  uint64_t kernel;
  union {
    uint64_t grid[3]; /* of a kernel */
    uint64_t bytes;   /* of any other kind */
  };
  uint32_t queue;
  uint32_t thread;
  uint32_t stack; /* 0 if there is none */
  uint32_t shared_bytes;
  uint32_t scratch_bytes;
  uint16_t group[3];
  uint16_t function;
  uint8_t kind;
  uint8_t axes;
  bool blocks;
  bool is_pageable;
};

/* Fills in what the submitter tells. A kernel's shape is the caller's to add. */
static inline void command_begin(struct hsa_command *command, const struct submitter *submitter,
                                 enum gtap_command_kind kind) {
  command->start = submitter->start;
  command->bytes = GTAP_UNKNOWN;
  command->thread = submitter->thread;
  command->stack = kind == GTAP_KIND_BARRIER ? 0 : submitter->stack;
  command->function = submitter->function;
  command->kind = (uint8_t)kind;
  command->blocks = submitter->blocks;
  command->is_pageable = false;
}

/* `signal` is the completion signal that the program gave. It may be null. */
void command_expand(const struct hsa_command *command, hsa_signal_t signal,
                    struct command_record *record);
void command_record_submission(const struct hsa_command *command, hsa_signal_t signal);
