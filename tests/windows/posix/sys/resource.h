#pragma once

enum { RLIMIT_CORE };

struct rlimit {
  int unused;
};

/* Every scenario begins with it. It sees to it that crashes and Ctrl-C end the process at once. */
void setrlimit(int resource, const struct rlimit *limit);
