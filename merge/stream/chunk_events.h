/* Turns one chunk into a sorted list of events. It changes nothing but the chunk's own flags, so
 * any number of threads can do this at once, each with a decoder of its own. */
#pragma once

#include "merge/stream/pairing.h"
#include "merge/stream/plan.h"

struct decode_request {
  const struct query *query;
  uint32_t kinds; /* a bit for each enum event_kind that is wanted */
  enum call_detail calls;
  bool long_ranges_only;
};

struct decoded_chunk {
  struct event_list *list;
  struct unpaired_commands unpaired;
  int64_t rest_begins; /* with `long_ranges_only`: when the chunk's other records do */
  bool too_many_records;
};

struct chunk_decoder *chunk_decoder_create(void);
void chunk_decoder_free(struct chunk_decoder *decoder);

struct decoded_chunk chunk_decode(struct chunk_decoder *decoder,
                                  const struct decode_request *request,
                                  const struct planned_chunk *planned);
