#include "report/json_group.h"

#include "analysis/describe.h"

void json_process_identity(struct json *json, const struct process *process) {
  json_string(json, "host", process->latest->host);
  json_unsigned(json, "pid", process->key.pid);
  json_unsigned(json, "rank", process->latest->rank);
}

void json_group(struct json *json, const struct row_key *key) {
  OWNED char *group = describe_group(key);
  if (group)
    json_string(json, "group", group);
  if (key->process)
    json_process_identity(json, key->process);
  if (key->range)
    json_string(json, "range", key->range);
  if (key->host)
    json_string(json, "host", key->host);
  if (key->device)
    json_unsigned(json, "device_id", key->device->number);
}
