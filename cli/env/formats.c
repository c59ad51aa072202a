#include "cli/env/formats.h"

#include "base/files.h"
#include "cli/env/engines.h"
#include "cli/env/windows_shells.h"
#include "support/quoting.h"

#include <stdio.h>
#include <string.h>

static void print_shell(const struct deployment *deployment) {
  FOR_EACH (assignment, deployment->environment->assignments) {
    OWNED char *value = quoted_word(assignment->value, FAMILY_LINUX);
    printf("export %s=%s\n", assignment->name, value);
  }
  puts("# To check it, in the same shell: gputap doctor");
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
  FOR_EACH (mount, deployment->mounts) {
    fputs("ReadWritePaths=", stdout);
    print_quoted("-", mount->on_host, '%');
    putchar('\n');
  }
  OWNED char *gputap = format_text("%s/bin/gputap", deployment->prefix);
  fputs("# To check from inside, uncomment this line and read the unit's journal.\n#ExecStartPre=",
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
  puts("    volumeMounts:\n"
       "      - {name: gputap, mountPath: " CONTAINER_PREFIX ", readOnly: true}");
  FOR_EACH (mount, deployment->mounts)
    printf("      - {name: %s, mountPath: %s%s}\n", base_name(mount->inside), mount->inside,
           mount->is_written ? "" : ", readOnly: true");
  puts("volumes:\n"
       "  - {name: gputap, emptyDir: {}}");
  FOR_EACH (mount, deployment->mounts) {
    printf("  - name: %s\n    hostPath: {type: Directory, path: ", base_name(mount->inside));
    print_quoted("", mount->on_host, '\0');
    puts("}");
  }
}

const struct env_format env_formats[ENV_FORMAT_COUNT] = {
    {"sh", false, false, print_shell},
    {"cmd", false, false, print_batch_file},
    {"powershell", false, false, print_powershell},
    {"docker", true, true, print_engine_options},
    {"podman", true, true, print_engine_options},
    {"apptainer", true, false, print_engine_options},
    {"systemd", false, false, print_unit},
    {"k8s", true, true, print_pod_spec},
};
