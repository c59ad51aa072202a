#include "cli/system/actions.h"

#include "base/os/paths.h"
#include "cli/system/status_lines.h"
#include "cli/system/windows/plan.h"

static bool is_any_part_there(const struct windows_plan *plan) {
  bool is_there = false;
  FOR_EACH (copy, plan->copies)
    is_there |= os_exists(copy->to);
  FOR_EACH (entry, plan->entries)
    is_there |= entry_is_in_place(entry);
  return is_there;
}

static bool print_entry(const struct registry_entry *entry) {
  OWNED char *other_tool = entry_taken_by(entry);
  if (other_tool) {
    print_line(STYLE_WARNING, "uncovered", "%s names another tool, %s, and that is kept.",
               entry->variable, other_tool);
    return true;
  }
  OWNED char *name = entry->variable ? format_text("the system's variable %s", entry->variable)
                                     : format_text("HKLM\\%s", entry->key);
  return print_part(false, entry_is_in_place(entry), name, entry->readers);
}

static bool print_status(const struct windows_plan *plan) {
  if (!is_any_part_there(plan)) {
    puts("gputap is not registered system-wide.");
    return false;
  }
  bool whole = true;
  FOR_EACH (copy, plan->copies)
    whole &= print_part(os_exists(copy->to), copy_is_current(copy), copy->to, copy->runtime);
  FOR_EACH (entry, plan->entries)
    whole &= print_entry(entry);
  if (!whole)
    print_line(STYLE_BOLD, "remedy", "Run `gputap system install` again.");
  print_line(STYLE_WARNING, "uncovered",
             "32-bit programs; and CUDA in prompts and services that are already running.");
  return print_selection("") && whole;
}

bool system_print_status(const char *directory) {
  struct windows_plan plan;
  if (!plan_make(&plan, directory))
    return false;
  bool whole = print_status(&plan);
  plan_free(&plan);
  return whole;
}
