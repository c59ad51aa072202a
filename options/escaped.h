/* NAME_ESCAPED stands for the variable NAME, with %XX for some bytes of its value. It gets any text
 * through a shell that splits words and removes no quotes, as $(...) does. */
#pragma once

#define ESCAPED_SUFFIX "_ESCAPED"

/* A new string; NULL if NAME_ESCAPED is not set. A % that no such code follows stays as it is. */
char *escaped_variable(const char *name);
