/* On a network file system, opening and closing a file each wait for the server. Where that proves
 * slow, one descriptor is kept. The program may close it or reuse its number, so it is checked
 * before each use. Callers take turns. */
#pragma once

#include <stdint.h>

/* The descriptor, or -1 if there is none. */
int kept_descriptor(void);

/* Tells how long it took to open, write and close the file. */
void kept_descriptor_note_time(uint64_t ns);
/* Keeps a copy of an open descriptor, if those times call for one. */
void kept_descriptor_offer(int descriptor);

void kept_descriptor_drop(void);
