/* On a network file system, closing a file waits for the server. Only where that proves slow is
 * a descriptor kept, since one would hold the mount busy. The program may close it or reuse its
 * number, so it is checked before each use. Callers take turns. */
#pragma once

#include <stdint.h>

/* The descriptor, or -1 if there is none. */
int kept_descriptor(void);

/* Tells how long it took to close the file after a write. */
void kept_descriptor_note_closing(uint64_t ns);
/* Keeps a copy of an open descriptor, if those times call for one. */
void kept_descriptor_offer(int descriptor);

void kept_descriptor_drop(void);
