/* Notes on work that the collector cannot see, so that it never reads as no work at all. Each is
 * written once. */
#pragma once

#include "hsa_tools/newer_abi.h"

/* The program got a plain queue, since the runtime refused an intercept queue. */
void unseen_refused_queue(hsa_status_t refusal);
/* The program uses a queue that the collector does not have. */
void unseen_queue(const hsa_queue_t *queue);
void unseen_packet(const union packet *packet);
/* A kernel was launched in no HIP call, while a library that can take HIP's callback is loaded. */
void unseen_hip_calls(void);
/* Notes the variable, if one leaves the program with no GPU. */
void unseen_check_hidden_gpus(bool has_hip);
