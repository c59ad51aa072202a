#include "options/lists.h"

#include "base/files.h"
#include "base/macros.h"
#include "options/home.h"
#include "options/typed_text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS ",;"

enum { LARGEST_FILE = 1 << 20 };

/* Past the bracket that closes the one at `at`; NULL if none does, as in the pattern `gemm<*`. */
static const char *past_brackets(const char *at) {
  for (size_t depth = 0; *at; at++) {
    depth += *at == '<' || *at == '(';
    if ((*at == '>' || *at == ')') && !--depth)
      return at + 1;
  }
  return NULL;
}

/* The length of what cannot be split at `at`. After one open bracket, others are not looked at. */
static size_t unbroken_length(const char *at, bool *is_open) {
  if (*at == '\\' && at[1])
    return 2;
  if (*is_open || (*at != '<' && *at != '('))
    return 1;
  const char *end = past_brackets(at);
  *is_open = !end;
  return end ? (size_t)(end - at) : 1;
}

/* Returns the next item's length, with `*list` at its start. */
static size_t find_item(const char **list) {
  *list += strspn(*list, SEPARATORS " \t");
  size_t length = 0;
  for (bool is_open = false; !strchr(SEPARATORS, (*list)[length]);)
    length += unbroken_length(*list + length, &is_open);
  return length;
}

bool list_next(const char **list, char item[LONGEST_ITEM]) {
  size_t whole = find_item(list);
  size_t length = MIN(whole, LONGEST_ITEM - 1);
  memcpy(item, *list, length);
  while (length && (item[length - 1] == ' ' || item[length - 1] == '\t'))
    length--;
  item[length] = '\0';
  *list += whole;
  return length;
}

const char *list_problem(const char *list) {
  for (size_t length; (length = find_item(&list)); list += length)
    if (length >= LONGEST_ITEM)
      return "a name may have at most 4095 bytes; write its start and then *";
  return NULL;
}

void list_split_at_spaces(char *list) {
  for (char *at = list; *(at += strcspn(at, " \t"));) {
    char *next = at + strspn(at, " \t");
    if (at > list && !strchr(SEPARATORS, at[-1]) && !strchr(SEPARATORS, *next))
      *at = ',';
    at = next;
  }
}

void list_split_plain_names(char *list) {
  if (!strpbrk(list, "<(:"))
    list_split_at_spaces(list);
}

char *list_next_line(char **rest) {
  char *line = typed_next_line(rest);
  while (line && *line == ';')
    line = typed_next_line(rest);
  return line;
}

static bool starts_comment(const char *at) {
  return *at == '#' || starts_with(at, "//");
}

static bool ends_name(char *at) {
  return strchr(SEPARATORS "\t", *at) || (typed_blank(at) && starts_comment(at + typed_blank(at)));
}

static char *cut_quoted_name(char *at, char **line, const char **problem) {
  char *name = typed_unquote(at, line);
  if (name &&
      (ends_name(*line) || starts_comment(*line) || typed_quote(*line) || typed_blank(*line - 1)))
    return typed_trim(name);
  *problem = "quotes must enclose a whole name";
  return NULL;
}

char *list_cut_name(char **line, const char **problem) {
  char *at = *line;
  while (*(at = typed_skip_blanks(at)) && strchr(SEPARATORS, *at))
    at++;
  if (!*at || starts_comment(at))
    return NULL;
  if (typed_quote(at)) {
    char *name = cut_quoted_name(at, line, problem);
    /* A spreadsheet quotes a comment that has a comma. */
    return name && starts_comment(name) ? NULL : name;
  }
  char *end = at;
  for (bool is_open = false; !ends_name(end);)
    end += unbroken_length(end, &is_open);
  *line = end + MAX(typed_blank(end), (size_t)(*end != '\0'));
  *end = '\0';
  return typed_trim(at);
}

char *list_from_lines(char *text, const char **problem) {
  /* With room for a comma in front. */
  char *list = calloc(strlen(text) + 2, 1);
  if (!list) {
    *problem = strerror(ENOMEM);
    return NULL;
  }
  char *out = list;
  *problem = NULL;
  for (char *line; !*problem && (line = list_next_line(&text));) {
    for (char *name; (name = list_cut_name(&line, problem));) {
      /* With @ first, the list would be taken for a file's name when it is passed on. */
      if (*name && (out > list || *name == '@'))
        *out++ = ',';
      out = stpcpy(out, name);
    }
  }
  if (!*problem && out == list)
    *problem = "it lists nothing";
  if (!*problem)
    *problem = out - list > LARGEST_LIST ? "a list may hold at most 100 KiB" : list_problem(list);
  if (!*problem)
    return list;
  free(list);
  return NULL;
}

char *list_read(const char *path, const char **problem) {
  char *expanded = home_expand(path);
  char *text = typed_read(expanded ? expanded : path, LARGEST_FILE, problem);
  char *list = text ? list_from_lines(text, problem) : NULL;
  free(text);
  free(expanded);
  return list;
}
