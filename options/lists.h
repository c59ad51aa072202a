/* Lists of names, as users write them: with commas or semicolons, or in a file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A list has to fit in an environment variable. */
enum { LONGEST_ITEM = 4096, LARGEST_LIST = 100 << 10 };

/* Copies the next item of a list, trimmed. A comma or semicolon is part of an item if it follows a
 * backslash, or is inside the brackets of a C++ name. */
bool list_next(const char **list, char item[LONGEST_ITEM]);

/* Why list_next cannot give each item whole; or NULL. */
const char *list_problem(const char *list);

/* For names that hold no spaces: makes a space between two of them a comma. */
void list_split_at_spaces(char *list);
/* The same, unless it has C++ names, in which spaces occur. */
void list_split_plain_names(char *list);

/* The next line of a file of names that is no comment; NULL after the last. */
char *list_next_line(char **rest);

/* Cuts the next name from such a line, where names may be in quotes, tabs part them too, and
 * a comment may follow. NULL at the end of the line, or after setting `*problem`. */
char *list_cut_name(char **line, const char **problem);

/* Turns such lines into a list, and changes `text` in doing so. A new string, or NULL with
 * `*problem`. */
char *list_from_lines(char *text, const char **problem);

/* The same for a file, whose path may start with ~. */
char *list_read(const char *path, const char **problem);
