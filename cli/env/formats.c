#include "cli/env/formats.h"

#include "cli/command.h"

#include <stdio.h>
#include <string.h>

#define DOCTOR_INSIDE CONTAINER_PREFIX "/bin/gputap doctor"

static void print_shell(const struct deployment *deployment) {
  FOR_EACH (assignment, deployment->environment->assignments) {
    OWNED char *value = shell_word(assignment->value);
    printf("export %s=%s\n", assignment->name, value);
  }
  puts("# To check it, in the same shell: gputap doctor");
}

/* Container engines read some options as a line of CSV. */
static char *csv_cell(const char *name, const char *value) {
  if (!strpbrk(value, ",\"\r\n"))
    return format_text("%s=%s", name, value);
  struct text cell = {0};
  text_add(&cell, "\"%s=", name);
  for (; *value; value++)
    text_add(&cell, "%s%c", *value == '"' ? "\"" : "", *value);
  text_add(&cell, "\"");
  return text_take(&cell);
}

static void add_mount(struct strings *words, const char *source, const char *destination) {
  OWNED char *cell = csv_cell("source", source);
  strings_add(words, "--mount");
  APPEND(*words, format_text("type=bind,%s,destination=%s", cell, destination));
}

/* Standard output has the options alone, so that it can go into a command line. */
static void print_engine_options(const struct deployment *deployment) {
  bool apptainer = strcmp(deployment->format, "apptainer") == 0;
  struct strings words = {0};
  add_mount(&words, deployment->prefix, CONTAINER_PREFIX ",ro");
  add_mount(&words, deployment->results, CONTAINER_RESULTS);
  FOR_EACH (assignment, deployment->environment->assignments) {
    strings_add(&words, "--env");
    APPEND(words, apptainer ? csv_cell(assignment->name, assignment->value)
                            : format_text("%s=%s", assignment->name, assignment->value));
  }
  OWNED char *line = shell_line(&words);
  OWNED char *results = shell_word(deployment->results);
  puts(line);
  fflush(stdout);
  say("%s must exist, and be writable by the container's user. To check from inside: %s %s",
      results, deployment->format,
      apptainer ? "exec OPTIONS IMAGE " DOCTOR_INSIDE
                : "run --rm OPTIONS --entrypoint " CONTAINER_PREFIX "/bin/gputap IMAGE doctor");
  strings_free(&words);
}

/* In double quotes, as systemd and YAML both read them. `doubled` has a meaning of its own there.
 */
static void print_quoted(const char *start, const char *text, char doubled) {
  printf("\"%s", start);
  for (; *text; text++) {
    if ((unsigned char)*text < ' ' || *text == '\x7f')
      printf("\\x%02x", (unsigned char)*text);
    else if (*text == '"' || *text == '\\' || *text == doubled)
      printf("%c%c", *text == doubled ? doubled : '\\', *text);
    else
      putchar(*text);
  }
  putchar('"');
}

static void print_unit(const struct deployment *deployment) {
  puts("[Service]");
  FOR_EACH (assignment, deployment->environment->assignments) {
    OWNED char *start = format_text("%s=", assignment->name);
    fputs("Environment=", stdout);
    print_quoted(start, assignment->value, '%');
    putchar('\n');
  }
  OWNED char *gputap = format_text("%s/bin/gputap", deployment->prefix);
  fputs("ReadWritePaths=", stdout);
  print_quoted("-", deployment->results, '%');
  fputs(
      "\n# To check from inside, uncomment this line and read the unit's journal.\n#ExecStartPre=",
      stdout);
  print_quoted("-", gputap, '%');
  puts(" doctor");
}

static void print_pod_spec(const struct deployment *deployment) {
  puts("# For a pod's spec. The image comes from the Containerfile that gputap ships.\n"
       "# To check from inside: kubectl exec POD -- " DOCTOR_INSIDE "\n"
       "initContainers:\n"
       "  - name: gputap\n"
       "    image: localhost/gputap:" GPUTAP_VERSION "\n"
       "    command: [cp, -R, " CONTAINER_PREFIX "/., /copy]\n"
       "    volumeMounts:\n"
       "      - {name: gputap, mountPath: /copy}\n"
       "containers:\n"
       "  - name: app  # yours\n"
       "    env:");
  FOR_EACH (assignment, deployment->environment->assignments) {
    printf("      - {name: %s, value: ", assignment->name);
    print_quoted("", assignment->value, '$');
    puts("}");
  }
  fputs("    volumeMounts:\n"
        "      - {name: gputap, mountPath: " CONTAINER_PREFIX ", readOnly: true}\n"
        "      - {name: gputap-results, mountPath: " CONTAINER_RESULTS "}\n"
        "volumes:\n"
        "  - {name: gputap, emptyDir: {}}\n"
        "  - name: gputap-results\n"
        "    hostPath: {type: Directory, path: ",
        stdout);
  print_quoted("", deployment->results, '\0');
  puts("}");
}

const struct env_format env_formats[ENV_FORMAT_COUNT] = {
    {"sh", false, false, print_shell},
    {"docker", true, true, print_engine_options},
    {"podman", true, true, print_engine_options},
    {"apptainer", true, false, print_engine_options},
    {"systemd", false, false, print_unit},
    {"k8s", true, true, print_pod_spec},
};
