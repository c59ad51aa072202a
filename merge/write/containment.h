/* Whether one merged file can take another's place without loss. */
#pragma once

/* NULL if `successor` holds all that `old` does. Else a new string that says what it lacks. */
char *containment_shortfall(const char *successor, const char *old);
