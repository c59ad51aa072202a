#include "merge/read/metadata.h"

#include "base/kernel_kinds.h"
#include "merge/code.h"
#include "merge/limits.h"
#include "merge/read/demangle.h"
#include "merge/read/device_identity.h"
#include "merge/sampled_threads.h"
#include "merge/stacks.h"
#include "merge/symbols/loading.h"
#include "merge/timeline.h"

struct loading {
  struct profile *profile;
  struct source *source;
  struct api *api;
  struct map platforms;
  struct map libraries;
  struct symbol_loading symbols;
  struct chunk *chunk;
  struct record record;
};

static const char *text_of(struct loading *loading, size_t field) {
  return intern_field(&loading->profile->strings, &loading->record, field);
}

static void take_process(struct loading *loading) {
  struct source *source = loading->source;
  source->executable = text_of(loading, PROCESS_EXECUTABLE);
  source->directory = text_of(loading, PROCESS_DIRECTORY);
  source->rank = loading->record.fields[PROCESS_RANK];
  source->ranks = loading->record.fields[PROCESS_RANKS];
  source->local_ranks = loading->record.fields[PROCESS_LOCAL_RANKS];
}

static void take_platform(struct loading *loading) {
  struct platform key = {loading->source->collector, text_of(loading, PLATFORM_NAME),
                         text_of(loading, PLATFORM_VENDOR), text_of(loading, PLATFORM_VERSION)};
  map_put(&loading->platforms, loading->record.fields[PLATFORM_ID],
          index_entry(&loading->profile->platforms, &key, sizeof key, sizeof key));
}

static void take_device(struct loading *loading) {
  struct profile *profile = loading->profile;
  const uint64_t *fields = loading->record.fields;
  struct device described = {
      .key.machine = loading->source->machine,
      .host = loading->source->host,
      .platform = map_get(&loading->platforms, fields[DEVICE_PLATFORM]),
      .name = text_of(loading, DEVICE_NAME),
      .vendor = text_of(loading, DEVICE_VENDOR),
      .driver = text_of(loading, DEVICE_DRIVER),
      .type = text_of(loading, DEVICE_TYPE),
      .uuid = text_of(loading, DEVICE_UUID),
      .pci_address = text_of(loading, DEVICE_PCI_ADDRESS),
      .architecture = text_of(loading, DEVICE_ARCHITECTURE),
      .compute_units = fields[DEVICE_COMPUTE_UNITS],
      .memory = fields[DEVICE_MEMORY],
  };
  map_put(&loading->source->devices, fields[DEVICE_ID],
          device_identify(profile, &described, text_of(loading, DEVICE_PLACE)));
}

static void put_owned(struct map *map, uint64_t id, void *value) {
  free(map_take(map, id));
  if (!map_put(map, id, value))
    free(value);
}

static void take_queue(struct loading *loading) {
  const uint64_t *fields = loading->record.fields;
  struct queue *queue = NEW(struct queue);
  *queue = (struct queue){.id = fields[QUEUE_ID],
                          .device_id = fields[QUEUE_DEVICE],
                          .is_out_of_order = fields[QUEUE_OUT_OF_ORDER] == 1};
  put_owned(&loading->source->queues, queue->id, queue);
}

static void take_kernel(struct loading *loading) {
  const char *symbol = text_of(loading, KERNEL_NAME);
  if (!symbol)
    return;
  const char *bare =
      intern_bytes(&loading->profile->strings, symbol, length_without_suffix(symbol));
  const uint64_t *fields = loading->record.fields;
  struct kernel *kernel = NEW(struct kernel);
  const char *name = demangled_name(loading->profile, bare);
  *kernel = (struct kernel){name, bare, RESOURCES_UNKNOWN, is_communication(name),
                            .origin = {fields[KERNEL_PROGRAM], text_of(loading, KERNEL_OPTIONS)}};
  /* Kernels in different anonymous namespaces have one name, and different symbols. */
  if (kernel->origin.program == GTAP_UNKNOWN && strstr(name, "(anonymous namespace)"))
    kernel->origin.program = map_hash(0, bare, strlen(bare));
  kernel->resources.registers = fields[KERNEL_REGISTERS];
  kernel->resources.scalar_registers = fields[KERNEL_SCALAR_REGISTERS];
  kernel->resources.wave_size = fields[KERNEL_WAVE_SIZE];
  kernel->resources.accumulators = fields[KERNEL_ACCUMULATORS];
  kernel->resources.paired_units = fields[KERNEL_PAIRED_UNITS];
  put_owned(&loading->source->kernels, fields[KERNEL_ID], kernel);
}

static void take_module(struct loading *loading) {
  const uint64_t *fields = loading->record.fields;
  APPEND(loading->source->modules,
         (struct module){text_of(loading, MODULE_ORIGIN),
                         map_get(&loading->source->devices, fields[MODULE_DEVICE]),
                         fields[MODULE_BYTES]});
}

static void take_counter(struct loading *loading) {
  const uint64_t *fields = loading->record.fields;
  struct counter key = {or_unknown(text_of(loading, COUNTER_NAME)), text_of(loading, COUNTER_UNIT),
                        fields[COUNTER_MEANING], fields[COUNTER_BYTES_EACH]};
  map_put(&loading->source->counters, fields[COUNTER_NUMBER],
          index_entry(&loading->profile->counters, &key, sizeof key, sizeof key));
}

static void take_exit(struct loading *loading) {
  const struct record *record = &loading->record;
  struct ending ending = {.pid = record->fields[EXIT_PID],
                          .status = record->fields[EXIT_STATUS],
                          .signal = record->fields[EXIT_SIGNAL],
                          .wall_ns = timeline_duration(loading->source, record->duration),
                          .seen_ticks = record->duration ? record->start + record->duration : 0,
                          .orphan = record->fields[EXIT_ORPHAN] == 1,
                          .sent_signal = record->fields[EXIT_SENT_SIGNAL],
                          .sender = text_of(loading, EXIT_SENDER),
                          .sent_before_ns = record->fields[EXIT_SENT_BEFORE_NS],
                          .time_limit_ns = record->fields[EXIT_TIME_LIMIT_NS],
                          .memory_kills = record->fields[EXIT_MEMORY_KILLS],
                          .cpu_limit_ns = record->fields[EXIT_CPU_LIMIT_NS],
                          .reader_gone = record->fields[EXIT_READER_GONE] == 1};
  APPEND(loading->source->endings, ending);
}

static void take_diagnosis(struct loading *loading) {
  uint64_t awaited = loading->record.fields[DIAGNOSIS_AWAITED_FILE];
  diagnoses_add_stored(&loading->source->diagnoses, or_unknown(text_of(loading, DIAGNOSIS_CODE)),
                       or_unknown(text_of(loading, DIAGNOSIS_MESSAGE)),
                       or_unknown(text_of(loading, DIAGNOSIS_REMEDY)),
                       text_of(loading, DIAGNOSIS_EVIDENCE))
      ->awaited_file = awaited == GTAP_UNKNOWN ? 0 : awaited;
}

static struct pair pair_of(struct loading *loading, size_t name, size_t text) {
  return (struct pair){or_unknown(text_of(loading, name)), or_unknown(text_of(loading, text))};
}

static void take_record(struct loading *loading) {
  struct source *source = loading->source;
  switch (loading->record.type) {
  case GTAP_PROCESS:
    take_process(loading);
    break;
  case GTAP_ARGUMENT:
    strings_add(&source->arguments, or_unknown(text_of(loading, ARGUMENT_TEXT)));
    break;
  case GTAP_SETTING:
    APPEND(source->settings, pair_of(loading, SETTING_NAME, SETTING_VALUE));
    break;
  case GTAP_NOTE:
    APPEND(source->notes, pair_of(loading, NOTE_TOPIC, NOTE_TEXT));
    break;
  case GTAP_FUNCTION:
  case GTAP_CONSTANT:
    api_add(loading->api, &loading->profile->strings, &loading->profile->signatures,
            &loading->record);
    break;
  case GTAP_PLATFORM:
    take_platform(loading);
    break;
  case GTAP_DEVICE:
    take_device(loading);
    break;
  case GTAP_QUEUE:
    take_queue(loading);
    break;
  case GTAP_KERNEL:
    take_kernel(loading);
    break;
  case GTAP_THREAD:
    APPEND(source->thread_names,
           (struct thread_name){loading->record.fields[THREAD_ID], text_of(loading, THREAD_NAME)});
    break;
  case GTAP_MODULE:
    take_module(loading);
    break;
  case GTAP_LIBRARY:
  case GTAP_FRAME:
  case GTAP_STACK:
    stacks_take(loading->profile, source, &loading->libraries, &loading->record);
    break;
  case GTAP_SAMPLED_THREAD:
    sampled_threads_take(loading->profile, source, &loading->record);
    break;
  case GTAP_SYMBOL:
    symbols_load_record(loading->profile, &loading->symbols, &loading->record);
    break;
  case GTAP_CODE:
    code_take(loading->profile, loading->chunk, &loading->record);
    break;
  case GTAP_COUNTER_NAME:
    take_counter(loading);
    break;
  case GTAP_EXIT:
    take_exit(loading);
    break;
  case GTAP_SURVIVOR:
    APPEND(source->survivors, (struct survivor){.pid = loading->record.fields[SURVIVOR_PID],
                                                .start = loading->record.fields[SURVIVOR_START]});
    break;
  case GTAP_DIAGNOSIS:
    take_diagnosis(loading);
    break;
  case GTAP_LIMIT:
    limits_pass_named(loading->profile, text_of(loading, PASSED_NAME),
                      loading->record.fields[PASSED_COUNT]);
    break;
  default: /* from a newer minor version */
    break;
  }
}

void metadata_load(struct profile *profile, struct source *source, struct reader *reader) {
  struct loading loading = {.profile = profile, .source = source, .api = NEW(struct api)};
  source->rank = source->ranks = source->local_ranks = GTAP_UNKNOWN;
  FOR_EACH (chunk, source->chunks) {
    if (chunk->header.kind != GTAP_CHUNK_METADATA && chunk->header.kind != GTAP_CHUNK_REDUCED)
      continue;
    reader_load(reader, loading.chunk = chunk);
    while (!profile->error && reader_next(reader, &loading.record)) {
      limits_count_record(source, &loading.record);
      take_record(&loading);
    }
  }
  /* A device may be described after its queues. */
  MAP_FOR_EACH (entry, &source->queues) {
    struct queue *queue = entry->value;
    queue->device = map_get(&source->devices, queue->device_id);
  }
  size_t known_apis = profile->apis.count;
  source->api = api_share(&profile->apis, loading.api);
  if (profile->apis.count > known_apis) /* one small record can take a large table */
    limits_count_bytes(source, source->api->functions.count * sizeof(struct function));
  map_free(&loading.platforms);
  map_free(&loading.libraries);
  symbol_loading_free(&loading.symbols);
}
