#pragma once

#include "analysis/findings/detector.h"

/* Whether it is a call that makes or releases that kind of object. */
bool is_about_object(const struct operation *operation, const char *kind);

/* Removes the objects that the lines of those operations make for them, with their releases. */
void remove_objects_beside(const struct subject *subject, const struct culprits *culprits);
