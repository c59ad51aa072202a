/* Every input goes to each parser of settings, lists, secrets, executables, code objects and data
 * tables, so that time spent on this target is spent on all of them. */
#include "analysis/diff/rules.h"
#include "analysis/occupancy/occupancy.h"
#include "analysis/what_if.h"
#include "base/os/environment.h"
#include "base/os/processes.h"
#include "base/os/windows/command_line.h"
#include "base/os/windows/patterns.h"
#include "base/os/windows/unwind_codes.h"
#include "cli/launch/linux/executable.h"
#include "cli/launch/sampling/linux/proc_texts.h"
#include "cli/launch/sampling/machine_code.h"
#include "cli/launch/sampling/unwind.h"
#include "cli/launch/windows/pe_file.h"
#include "counters/amd_table.h"
#include "hsa_tools/registers.h"
#include "merge/code.h"
#include "merge/elf_file.h"
#include "options/escaped.h"
#include "options/lists.h"
#include "options/output_name.h"
#include "options/settings.h"
#include "rcprof/environment.h"
#include "rcprof/files/pages.h"
#include "tests/fuzz/fuzz.h"

/* For its answers, which would otherwise outlive each table. */
#include "analysis/occupancy/device_limits.c" // NOLINT(bugprone-suspicious-include)
#include "base/plain_name.h"
#include "base/redaction.h"
#include "cli/runtimes/opencl/linux/library.h"

static const char *input_path;

/* In place of the real one, so that the input is every installed table. */
char *installed_data_path(const char *name) {
  (void)name;
  return strdup(input_path);
}

enum { DESCRIPTOR_BYTES = 64 };

/* Of exactly that size, so that reading past it is noticed. */
static char *copy_of(const uint8_t *bytes, size_t length) {
  return memcpy(must(calloc(length + 1, 1)), bytes, length);
}

static void parse_settings(const uint8_t *bytes, size_t length) {
  OWNED char *text = copy_of(bytes, length);
  /* A value such as @/dev/tty would have a file read from outside the working directory. */
  for (char *slash = text; (slash = strchr(slash, '/'));)
    *slash = '_';
  struct settings settings = {.reading = (enum settings_source)(length % 3)};
  settings_parse(&settings, text, length, "gputap.conf");
  for (enum option_id id = 0; id < KEY_COUNT; id++) {
    const char *value = settings.values[id].text;
    if (value && option_specs[id].type == TYPE_OUTPUT_NAME)
      free(output_name_expand(value));
    if (value && option_specs[id].type == TYPE_RANGES)
      option_ranges_include(value, length);
    if (value && option_specs[id].type == TYPE_PATTERNS)
      option_patterns_match(value, "stencil<float>");
  }
  settings_free(&settings);
}

static void parse_list(const char *path) {
  const char *problem = NULL;
  OWNED char *list = list_read(path, &problem);
  REQUIRE(list ? !strpbrk(list, "\r\n") : problem != NULL);
  char item[LONGEST_ITEM];
  for (const char *rest = list; rest && list_next(&rest, item);)
    REQUIRE(*item);
}

static void parse_rules(const uint8_t *bytes, size_t length) {
  OWNED char *text = copy_of(bytes, length);
  struct gate_rules rules = {0};
  OWNED char *problem = rules_parse(&rules, text);
  REQUIRE(problem || rules.count);
  FOR_EACH (rule, rules) {
    struct gate_rules again = {0};
    REQUIRE(!rules_parse(&again, rule->text) && again.count == 1);
    REQUIRE(rule->limit >= 0 && again.items[0].limit == rule->limit);
    rules_free(&again);
  }
  rules_free(&rules);
}

static void parse_what_if(const uint8_t *bytes, size_t length) {
  OWNED char *text = copy_of(bytes, length);
  struct what_if what_if = {0};
  REQUIRE(what_if_parse(text, &what_if) ? !what_if.name : *what_if.name && what_if.factor >= 0);
  free(what_if.name);
}

static void parse_escaped(const uint8_t *bytes, size_t length) {
  OWNED char *text = copy_of(bytes, length);
  os_set_variable("FUZZED" ESCAPED_SUFFIX, text);
  OWNED char *value = escaped_variable("FUZZED");
  REQUIRE(!*text || strchr(text, '%') || strcmp(value, text) == 0);
}

static void redact(const uint8_t *bytes, size_t length) {
  OWNED char *text = copy_of(bytes, length);
  OWNED char *once = redact_text(text);
  REQUIRE(strstr(once, REDACTED) || strcmp(once, text) == 0);
  free(redact_argument(text + length / 2, text));
  free(redact_log(text, text + length / 2));
  free(redact_source(text));
}

static void parse_code(const uint8_t *bytes, size_t length) {
  OWNED char *code = copy_of(bytes, length);
  if (length > DESCRIPTOR_BYTES)
    registers_from_descriptor(bytes + length - DESCRIPTOR_BYTES, code);
  free(elf_function_names(code, length));
}

static void parse_symbol(const uint8_t *bytes, size_t length) {
  OWNED char *text = copy_of(bytes, length);
  OWNED char *symbol = format_text("_Z%s", text);
  OWNED char *name = plain_name_of(symbol);
  REQUIRE(!name || *name);
}

static void parse_devices(void) {
  struct configuration_key launch = {"gfx906", {64, 2, 1}, {40, 16, 4096, 0, 64, 0, 0, 50}};
  occupancy_of(&launch);
  launch.resources = RESOURCES_UNKNOWN;
  launch.resources.registers = launch.resources.shared_bytes = 32;
  occupancy_of(&launch);
  FOR_EACH (answer, answers) {
    free((*answer)->architecture);
    free((*answer)->problem);
    free(*answer);
  }
  answers.count = 0;
}

static void parse_counters(void) {
  static const struct amd_sample sample = {60, 40, {{1, 1}, {2, 2}}};
  char problem[AMD_PROBLEM_SIZE];
  struct amd_table *table = amd_table_open(problem);
  struct amd_plan plan = {0};
  if (table)
    REQUIRE(amd_plan_make(table, "gfx906", "basic,SQ_WAVES,Busy,misspelt", &plan));
  for (size_t at = 0; at < plan.count; at++)
    if (plan.choices[at].verdict == AMD_PLANNED)
      amd_counter_value(table, amd_chip_index(table, "gfx906"), plan.choices[at].counter, &sample);
  amd_plan_free(&plan);
  amd_table_free(table);
}

static void parse_rcprof_files(const char *path, const uint8_t *bytes, size_t length) {
  OWNED char *assignments = copy_of(bytes, length);
  struct strings variables = {0};
  const char *problem = NULL;
  REQUIRE(!parse_variables(assignments, &variables, &problem) == !problem);
  FOR_EACH (variable, variables)
    REQUIRE(**variable != '=' && strchr(*variable, '='));
  strings_free(&variables);

  OWNED char *occupancy = copy_of(bytes, length);
  struct rcprof_pages pages = {0};
  free(add_occupancy_page(&pages, occupancy, length % 2));
  struct read_trace trace;
  FILE *in = must(fopen(path, "re"));
  trace_read(&trace, in);
  fclose(in);
  add_summary_pages(&pages, &trace);
  read_trace_free(&trace);
  pages_free(&pages);
}

static void parse_proc_texts(const uint8_t *bytes, size_t length) {
  OWNED char *text = copy_of(bytes, length);
  struct mapping_line mapping;
  parse_thread_times(text, &(struct thread_times){0});
  parse_blocked_call(text, &(struct blocked_call){0});
  parse_task_ids(text, &(struct task_ids){0});
  REQUIRE(!parse_code_mapping(text, &mapping) || mapping.path <= text + length);
}

static void parse_unwind_tables(const uint8_t *bytes, size_t length) {
  enum { PLACES = 16, STEP = 37 };
  OWNED char *image = copy_of(bytes, length);
  struct code_file *file = code_file_in_memory("fuzzed", image, length);
  for (uint64_t at = 0, code = code_file_offset_of(file, 0x1000); at < PLACES; at++)
    code_file_rule(file, code_file_function(file, code + at * STEP) + at);
  code_file_free(file);
}

/* As a stack of this process, in which some words are turned into addresses of its code. */
static void unwind_bytes(const uint8_t *bytes, size_t length) {
  enum { START = 1 << 20, CODE_RANGE = 1 << 16, MOST_WORDS = 512 };
  static struct address_space space;
  uint64_t words[MOST_WORDS] = {0};
  memcpy(words, bytes, MIN(length, sizeof words));
  for (size_t at = 0; at < MOST_WORDS; at++)
    if (words[at] & 1)
      words[at] = (uintptr_t)unwind_stack + (words[at] >> 1) % CODE_RANGE;
  struct native_stack stack;
  space.pid = os_process_id();
  unwind_stack(&space, (struct unwind_registers){.pc = words[0], .sp = START, .fp = words[1]},
               &(struct stack_copy){START, (const uint8_t *)words, sizeof words}, &stack);
  REQUIRE(stack.count <= MOST_SAMPLED_FRAMES);
  locals_of_prologue(bytes, length);
  if (length >= STUB_BYTES)
    call_before(bytes, slot_of_stub(bytes, START));
}

static void parse_as_windows_does(const char *path, const uint8_t *bytes, size_t length) {
  struct pe_file file = pe_file_read(path);
  strings_free(&file.imports);
  rule_from_unwind_codes(bytes, length, 0);
  OWNED char *line = copy_of(bytes, MIN(length, 512));
  size_t size = 0;
  OWNED char *words = command_line_split(line, &size);
  REQUIRE(words && size <= strlen(line) + 1 && !*command_line_from(line, size));
  pattern_matches(line, line + strlen(line) / 2);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
  const char *path = input_path = scratch_file(SCRATCH_INPUT, bytes, length);
  struct executable executable = executable_inspect(path);
  REQUIRE(executable.kind != KIND_UNREADABLE);
  executable_free(&executable);
  struct opencl_library library = opencl_library_inspect(path, true);
  REQUIRE(!library.is_driver || !library.is_loader);
  parse_settings(bytes, length);
  parse_list(path);
  parse_rules(bytes, length);
  parse_what_if(bytes, length);
  parse_escaped(bytes, length);
  redact(bytes, length);
  parse_code(bytes, length);
  parse_symbol(bytes, length);
  parse_proc_texts(bytes, length);
  parse_unwind_tables(bytes, length);
  unwind_bytes(bytes, length);
  parse_as_windows_does(path, bytes, length);
  parse_devices();
  parse_counters();
  parse_rcprof_files(path, bytes, length);
  return 0;
}
