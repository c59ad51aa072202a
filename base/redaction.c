#include "base/redaction.h"

#include "base/files.h"
#include "base/macros.h"
#include "base/os/paths.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LETTERS CAPITALS "abcdefghijklmnopqrstuvwxyz"
#define NAME_CHARACTERS LETTERS DIGITS "_.-"
#define BLANKS " \t\r\n"

enum { LONGEST_NAME = 128, SHORTEST_ECHO = 3, SHORTEST_TOKEN = 16 };

/* Names are matched as lower-case words, each with a dash on both sides. */
/* clang-format off */
static const char *const secret_names[] = {
  "*password-*", "*passwd-*", "*passphrase-*", "*secret-*", "*secrets-", "*credential*",
  "*token-", "*apikey*", "*accesskey-", "*secretkey-", "*privatekey-", "*-key-", "*-api-key*",
  "*-access-key-*", "*-private-key-*", "*-api-token*", "*-access-token*", "*-auth-token*",
  "*-pass-", "*-pwd-", "*-pw-", "*auth-", "*authorization-", "*-bearer-", "*-jwt-", "*-pat-",
  "*cookie-", "*-sig-", "*signature-", "*licen[cs]e-", NULL};
static const char *const ordinary_names[] = {
  "-no-*", "-max-*", "-min-*", "-num-*", "-dim-*", "*-file-", "*-path-", "*-dir-", "*-stdin-",
  "*-length-", "*-len-", "*-sort-key-", "*-cache-key-", "*-public-key-", "*-label-key-",
  "*-[be]os-token-", "*-pad-token-", "*-unk-token-", "*-per-token-", "*-render-pass-",
  "*-two-pass-", NULL};
/* How the tokens of well-known services begin. */
static const char *const token_starts[] = {
  "hf_", "ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "sk-", "nvapi-", "wandb_v1_", "xoxb-",
  "xoxp-", "AKIA", "AIza", "eyJ", NULL};
/* Switches, and the types that a macro such as KEY stands for. */
static const char *const ordinary_values[] = {
  "true", "True", "false", "False", "none", "None", "int", "uint", "long", "ulong", "float",
  "double", NULL};
/* clang-format on */

static bool is_one_of(char letter, const char *letters) {
  return letter && strchr(letters, letter);
}

static bool is_word(const char *text, size_t length, const char *word) {
  return length == strlen(word) && starts_with(text, word);
}

static bool matches(const char *const *patterns, const char *words) {
  for (; *patterns; patterns++)
    if (os_pattern_matches(*patterns, words))
      return true;
  return false;
}

/* Not tolower(): the program's locale would have a say. */
static bool is_secret_name(const char *name, size_t length) {
  bool is_macro = length > strlen("-D") && starts_with(name, "-D") && !is_one_of(name[2], "_-");
  size_t skipped = MAX(is_macro ? strlen("-D") : 0, length - MIN(length, LONGEST_NAME));
  char words[2 * LONGEST_NAME + 3] = "-";
  char *out = words + 1;
  bool after_small = false;
  for (const char *at = name + skipped; at < name + length; at++) {
    bool capital = is_one_of(*at, CAPITALS);
    bool small = *at >= 'a' && *at <= 'z';
    if (out[-1] != '-' && (capital ? after_small : !small))
      *out++ = '-';
    if (capital || small)
      *out++ = (char)(*at | ('a' - 'A'));
    after_small = small;
  }
  if (out[-1] != '-')
    *out = '-';
  return matches(secret_names, words) && !matches(ordinary_names, words);
}

/* Names such as hf_hub_download have no long run of letters and digits. */
static bool is_known_token(const char *word, size_t length) {
  const char *const *start = token_starts;
  while (*start && !starts_with(word, *start))
    start++;
  for (size_t at = 0, run = 0; *start && at < length; at += run + 1)
    if ((run = strspn(word + at, LETTERS DIGITS)) >= SHORTEST_TOKEN)
      return true;
  return false;
}

struct secret_scan {
  const char *text;
  bool is_one_word; /* so a value that its first name introduces runs to its end */
  bool *hidden;     /* for each byte */
};

/* A number of two digits is a count or a switch, as in `--pass 2`. */
static bool is_ordinary_value(const char *value, size_t length) {
  for (const char *const *word = ordinary_values; *word; word++)
    if (is_word(value, length, *word))
      return true;
  return length <= 2 && strspn(value, DIGITS) >= length;
}

static void hide(const struct secret_scan *scan, const char *value, size_t length) {
  bool done = starts_with(value, REDACTED) && !is_one_of(value[strlen(REDACTED)], NAME_CHARACTERS);
  if (!done && !is_ordinary_value(value, length))
    memset(scan->hidden + (value - scan->text), true, length);
}

/* strcspn, where a backslash keeps a space in the word. */
static size_t word_length(const char *word, const char *ends) {
  size_t length = strcspn(word, ends);
  while (length && word[length] == ' ' && word[length - 1] == '\\')
    length += 1 + strcspn(word + length + 1, ends);
  return length;
}

/* The length of a shell's operator that ends a word before more words: `set KEY=abc&& solver`. */
static size_t operator_at_end(const char *word, size_t length) {
  static const char *const operators[] = {"&&", "||", ";", "&", NULL};
  for (const char *const *sign = operators; *sign && word[length] == ' '; sign++)
    if (length > strlen(*sign) && starts_with(word + length - strlen(*sign), *sign))
      return strlen(*sign);
  return 0;
}

/* Hides the value of the name at `name`, and returns the value's end. */
static const char *hide_value(const struct secret_scan *scan, const char *name, const char *value) {
  char before = *(name > scan->text ? name - 1 : "");
  const char *quote = value + (*value == '\\');
  const char *close = is_one_of(*quote, "\"'") ? strchr(quote + 1, *quote) : NULL;
  size_t length = word_length(value, is_one_of(before, "?&") ? BLANKS "`&" : BLANKS "`");
  if (scan->is_one_word && (!before || (before == '/' && name - 1 == scan->text))) {
    length = strlen(value);
  } else if (close && !is_one_of(close[1], "\"'\\")) {
    length = (size_t)(close - quote - 1) - (quote > value && close[-1] == '\\');
    value = quote + 1;
  } else if (close) { /* a quote within quotes */
    length = (size_t)(strrchr(close, *quote) + 1 - value);
  } else if (is_one_of(before, "\"'") && strchr(value, before)) {
    length = MAX((size_t)(strchr(value, before) - value), length - (value[length - 1] == before));
  } else {
    length -= operator_at_end(value, length);
  }
  hide(scan, value, length);
  return value + length;
}

/* `at` follows a "://". On the web, a lone user name is usually a token. */
static void hide_url_password(const struct secret_scan *scan, const char *at, bool is_web) {
  const char *end = at + strcspn(at, BLANKS);
  const char *colon = at + strcspn(at, BLANKS ":/");
  bool has_password = *colon == ':' && colon[1 + strspn(colon + 1, DIGITS)] != '/';
  const char *sign = has_password ? memrchr(colon, '@', (size_t)(end - colon)) : NULL;
  if (sign)
    hide(scan, colon + 1, (size_t)(sign - colon - 1));
  else if (is_web && (sign = memchr(at, '@', (size_t)(colon - at))))
    hide(scan, at, (size_t)(sign - at));
}

/* As in `bob:password@host`, with no scheme; but not an image's `name:tag@sha256:digest`. */
static void hide_bare_password(const struct secret_scan *scan, const char *colon) {
  const char *sign = memrchr(colon, '@', strcspn(colon, BLANKS "/"));
  if (sign && !starts_with(sign, "@sha256:"))
    hide(scan, colon + 1, (size_t)(sign - colon - 1));
}

/* As in `--user bob:password`; but not a container's `--user 1000:1000`. */
static void hide_after_user(const struct secret_scan *scan, const char *flag, size_t flag_length,
                            const char *value) {
  if (!is_word(flag, flag_length, "-u") && !is_word(flag, flag_length, "--user"))
    return;
  value += is_one_of(*value, "\"'");
  const char *colon = value + strspn(value, NAME_CHARACTERS "@");
  if (*colon == ':' && !is_one_of(*value, DIGITS))
    hide_value(scan, value, colon + 1);
}

/* As in `/password`, which is how programs on Windows take flags. */
static bool is_slash_flag(const struct secret_scan *scan, const char *name) {
  return name > scan->text && name[-1] == '/' && (name - 1 == scan->text || name[-2] == ' ');
}

/* Where the value begins, if a name from `name` to `end` has one. Headers and JSON use a colon. */
static const char *value_after(const struct secret_scan *scan, const char *name, const char *end) {
  const char *next = end + strspn(end, " \t");
  if (*next == '=') {
    const char *value = next + 1 + strspn(next + 1, " \t");
    /* In a shell's words, `name= next` has no value; in source code, `key = at` is no secret. */
    if (scan->is_one_word || (next > end && is_one_of(*value, "\"'")))
      return value;
    if (next == end)
      return end + 1;
  }
  if (*end == ':' && (*name == '-' || is_slash_flag(scan, name)))
    return end + 1;
  if ((is_one_of(*end, "\"'") && end[1] == ':') ||
      (name == scan->text && scan->is_one_word && *end == ':'))
    return strchr(end, ':') + 1 + strspn(strchr(end, ':') + 1, " ");
  return (*name == '-' || is_slash_flag(scan, name)) && next > end && !starts_with(next, "--")
             ? next
             : NULL;
}

static void find_secrets(const struct secret_scan *scan) {
  for (const char *at = scan->text; *(at += strcspn(at, NAME_CHARACTERS));) {
    const char *name = at;
    size_t length = strspn(name, NAME_CHARACTERS);
    at += length;
    const char *value = value_after(scan, name, at);
    if (is_known_token(name, length))
      hide(scan, name, length);
    if (starts_with(at, "://"))
      hide_url_password(scan, at + strlen("://"), memmem(name, length, "http", 4));
    else if (value && *value && is_secret_name(name, length))
      at = hide_value(scan, name, value);
    else if (*at == ':')
      hide_bare_password(scan, at);
    else if (value)
      hide_after_user(scan, name, length, value);
  }
}

static struct secret_scan scan_of(const char *text, bool is_one_word) {
  struct secret_scan scan = {text, is_one_word,
                             text ? calloc(strlen(text) + 1, sizeof(bool)) : NULL};
  if (scan.hidden)
    find_secrets(&scan);
  return scan;
}

/* Frees the scan. */
static char *without_hidden(struct secret_scan scan) {
  if (!scan.hidden)
    return NULL;
  size_t size = 1;
  for (size_t at = 0; scan.text[at]; at++)
    size += !scan.hidden[at] ? 1 : !scan.hidden[at + 1] ? strlen(REDACTED) : 0;
  char *result = calloc(size, 1);
  char *out = result;
  for (size_t at = 0; result && scan.text[at]; at++) {
    if (!scan.hidden[at])
      *out++ = scan.text[at];
    else if (!scan.hidden[at + 1])
      out = stpcpy(out, REDACTED);
  }
  free(scan.hidden);
  return result;
}

char *redact_text(const char *text) {
  return without_hidden(scan_of(text, false));
}

char *redact_argument(const char *previous, const char *argument) {
  bool after_flag = previous && is_one_of(*previous, "-/") &&
                    !previous[1 + strspn(previous + 1, NAME_CHARACTERS)];
  bool is_script = after_flag && previous[1] != '-' && ends_with(previous, "c"); /* sh -ec */
  struct secret_scan scan = scan_of(argument, !is_script);
  if (scan.hidden && after_flag && is_secret_name(previous, strlen(previous)) &&
      !starts_with(argument, "--"))
    hide(&scan, argument, strlen(argument));
  if (scan.hidden && after_flag)
    hide_after_user(&scan, previous, strlen(previous), argument);
  return without_hidden(scan);
}

/* The end of the first name that looks like a secret's; NULL if there is none. */
static const char *after_secret_name(const char *text) {
  for (const char *at = text; *(at += strcspn(at, NAME_CHARACTERS));) {
    size_t length = strspn(at, NAME_CHARACTERS);
    at += length;
    if (is_secret_name(at - length, length) ||
        memmem(at - length, length, "login", strlen("login")))
      return at;
  }
  return NULL;
}

static const char *closing_quote(const char *quote) {
  const char *at = quote + 1;
  while (*at && *at != *quote)
    at += *at == '\\' && at[1] ? 2 : 1;
  return at;
}

static bool starts_comment(const char *code) {
  return *code == '#' || starts_with(code, "//") || starts_with(code, "/*");
}

/* Outside quotes, `key=value` names a variable. Only a number there can be a secret. Returns the
 * line's comment. */
static const char *show_code(const struct secret_scan *scan) {
  const char *line = scan->text;
  bool may_begin_in_text = strstr(line, "\"\"\"") || strstr(line, "'''");
  const char *at = line;
  while (*at && !starts_comment(at)) {
    size_t digits = at > line && at[-1] == '=' ? strspn(at, DIGITS) : 0;
    const char *last = is_one_of(*at, "\"'") ? closing_quote(at) : at;
    if (!digits && !may_begin_in_text)
      scan->hidden[at - line] = scan->hidden[last - line] = false;
    at = digits ? at + digits : last + (*last != '\0');
  }
  return at;
}

/* A comment needs no quotes round a value. */
static void hide_in_comment(const struct secret_scan *scan, const char *comment) {
  for (const char *at = comment; (at = after_secret_name(at));) {
    const char *value = at + strspn(at, " :=");
    if (is_one_of(at[strspn(at, " ")], ":=") || starts_with(value, "is ")) {
      hide(scan, value, strlen(value));
      return;
    }
  }
}

char *redact_source(const char *line) {
  struct secret_scan scan = scan_of(line, false);
  if (scan.hidden)
    hide_in_comment(&scan, show_code(&scan));
  const char *name_end = scan.hidden ? after_secret_name(line) : NULL;
  for (const char *at = line; name_end && (at = strpbrk(at, "\"'"));) {
    const char *end = closing_quote(at);
    /* The name may be inside the quotes, as in "Authorization: Bearer ...". */
    const char *from = MAX(at + 1, name_end + strspn(name_end, " :="));
    if (from < end)
      hide(&scan, from, (size_t)(end - from));
    at = end + (*end != '\0');
  }
  return without_hidden(scan);
}

static void hide_echoes(const struct secret_scan *log, const char *secret, size_t length) {
  const char *end = log->text + strlen(log->text);
  for (const char *at = log->text; (at = memmem(at, (size_t)(end - at), secret, length));
       at += length)
    hide(log, at, length);
}

char *redact_log(const char *log, const char *options) {
  struct secret_scan scan = scan_of(log, false);
  struct secret_scan secrets = scan_of(options, false);
  for (size_t at = 0, length = 0; scan.hidden && secrets.hidden && options[at]; at += length + 1) {
    for (length = 0; secrets.hidden[at + length];)
      length++;
    if (length >= SHORTEST_ECHO)
      hide_echoes(&scan, options + at, length);
    if (!options[at + length])
      break;
  }
  if (options && !secrets.hidden) {
    free(scan.hidden);
    return NULL;
  }
  free(secrets.hidden);
  return without_hidden(scan);
}
