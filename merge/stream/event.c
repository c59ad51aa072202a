#include "merge/stream/event.h"

const char *const command_kind_names[GTAP_KIND_COUNT] = {
    [GTAP_KIND_OTHER] = "other",
    [GTAP_KIND_KERNEL] = "kernel",
    [GTAP_KIND_HOST_TO_DEVICE] = "host_to_device",
    [GTAP_KIND_DEVICE_TO_HOST] = "device_to_host",
    [GTAP_KIND_DEVICE_TO_DEVICE] = "device_to_device",
    [GTAP_KIND_HOST_TO_HOST] = "host_to_host",
    [GTAP_KIND_PEER_TO_PEER] = "peer_to_peer",
    [GTAP_KIND_FILL] = "fill",
    [GTAP_KIND_MAP] = "map",
    [GTAP_KIND_UNMAP] = "unmap",
    [GTAP_KIND_MIGRATE] = "migrate",
    [GTAP_KIND_MARKER] = "marker",
    [GTAP_KIND_BARRIER] = "barrier",
    [GTAP_KIND_COMMAND_BUFFER] = "command_buffer",
    [GTAP_KIND_COPY] = "copy",
};
const char *const outcome_names[OUTCOME_COUNT] = {"timed", "failed", "unfinished",
                                                  "bad_timestamps"};
const char *const memory_space_names[GTAP_SPACE_COUNT] = {"device", "shared", "host"};
const char *const omission_names[OMISSION_COUNT] = {
    [OMITTED_BY_PAUSE] = "paused",        [OMITTED_BY_TIME] = "time_window",
    [OMITTED_BY_RANGE] = "capture_range", [OMITTED_BY_LAUNCH_COUNT] = "launch_count",
    [OMITTED_BY_DROPS] = "dropped",       [OMITTED_BY_OVERWRITING] = "overwritten"};
