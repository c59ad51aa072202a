/* The result files of a block's subject and of its descendants, and their pause flags. */
#pragma once

#include "merge/profile.h"

/* Initialise the first two members. */
struct block_members {
  const char *directory; /* where the collectors write */
  uint32_t subject;

  uint64_t subject_start;
  char *marker;
  struct index headers_before; /* of struct header_before */
};

/* Has them all record, and those that start later. Says why if it fails. */
bool members_resume(struct block_members *members);
/* Pauses them again, but for those that are in another block or were recording anyway. */
void members_pause(struct block_members *members);

/* The paths of the files that there are now. */
struct strings members_paths(const struct block_members *members);
/* Zeroed if the file came after members_resume. */
struct gtap_header members_header_before(const struct block_members *members,
                                         const struct source *source);
void members_free(struct block_members *members);
