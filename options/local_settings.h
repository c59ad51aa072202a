/* ./gputap.conf is read without being named, so it may be a stranger's, as in a cloned repository.
 * It may narrow what is recorded and name a directory beneath its own, and nothing more. */
#pragma once

#include "options/settings.h"

#define LOCAL_CONFIG "gputap.conf"

enum { LOCAL_TEXT_SIZE = 1024 };

/* Whether there is such a file that may be read. If not, `local.unread` may say why. */
bool local_settings_find(struct settings *settings);

/* Whether the file may give an option this value. It may not undo a limit of the system's file. */
bool local_settings_allow(const struct settings *settings, enum option_id id, const char *text,
                          uint64_t number);

/* Sentences for the user: which options the file set, and what of it was ignored. Each returns
 * false if there is nothing to say. */
bool local_settings_describe_used(const struct settings *settings, char text[LOCAL_TEXT_SIZE]);
bool local_settings_describe_ignored(const struct settings *settings, char text[LOCAL_TEXT_SIZE]);
