/* The files in which the driver describes the CPU and the GPUs. */
#include "tests/hsa/driver/driver.h"

#define HOST_MEMORY_BYTES (8ULL << 30)

enum { ENGINES = 4, UNITS_PER_ENGINE = 15, GPU_CACHES = 2, FIRST_SIMD_ID = 0x10000 };
enum { HEAP_SYSTEM = 0, HEAP_VISIBLE_TO_HOST = 1, LINK_PCIE = 2, CACHE_OF_GPU_DATA = 9 };
enum { DOORBELL_OF_64_BITS = 2 << 12, SHARED_VIRTUAL_MEMORY = 1 << 27, DEBUG_FIRMWARE = 1 << 29 };

static void put(FILE *file, const char *name, uint64_t value) {
  fprintf(file, "%s %lu\n", name, value);
}

static void describe_cpu(FILE *file) {
  put(file, "cpu_cores_count", 2);
  put(file, "mem_banks_count", 1);
  put(file, "io_links_count", gpu_count());
  put(file, "max_engine_clk_ccompute", 2000);
}

static void describe_compute_units(FILE *file, unsigned version) {
  unsigned simds = version >= GFX10 ? 2 : 4;
  put(file, "simd_count", (uint64_t)ENGINES * UNITS_PER_ENGINE * simds);
  put(file, "simd_per_cu", simds);
  put(file, "array_count", ENGINES);
  put(file, "simd_arrays_per_engine", 1);
  put(file, "cu_per_simd_array", UNITS_PER_ENGINE);
  put(file, "wave_front_size", version >= GFX10 ? 32 : 64);
  put(file, "max_waves_per_simd", version >= GFX10 ? 16 : version >= GFX90A ? 8 : 10);
  put(file, "max_slots_scratch_cu", 32);
  put(file, "lds_size_in_kb", 64);
  put(file, "num_xcc", 1);
}

static void describe_gpu(FILE *file, unsigned node) {
  unsigned version = gfx_version();
  describe_compute_units(file, version);
  put(file, "gfx_target_version", version);
  put(file, "vendor_id", 0x1002);
  /* The id of a real product would override the version. */
  put(file, "device_id", 0xfffe);
  /* The first is where the OpenCL stand-in says it is. */
  put(file, "location_id", 0x3a01 + (node << 8));
  put(file, "unique_id", 0x1000 + node);
  put(file, "drm_render_minor", RENDER_MINOR_BASE + node);
  put(file, "simd_id_base", (uint64_t)FIRST_SIMD_ID * node);
  put(file, "mem_banks_count", 1);
  put(file, "caches_count", GPU_CACHES);
  put(file, "io_links_count", 1);
  put(file, "num_cp_queues", 24);
  put(file, "num_gws", 64);
  put(file, "num_sdma_engines", 2);
  put(file, "num_sdma_queues_per_engine", 8);
  put(file, "fw_version", 450);
  put(file, "sdma_fw_version", 450);
  put(file, "max_engine_clk_fcompute", 1800);
  /* On firmware without debugging, ROCm 6.4 cannot start again after a shutdown. */
  put(file, "capability",
      DOORBELL_OF_64_BITS | (version >= GFX9 ? SHARED_VIRTUAL_MEMORY | DEBUG_FIRMWARE : 0));
}

static void describe_memory(FILE *file, unsigned node) {
  put(file, "heap_type", node ? HEAP_VISIBLE_TO_HOST : HEAP_SYSTEM);
  put(file, "size_in_bytes", node ? GPU_MEMORY_BYTES : HOST_MEMORY_BYTES);
  put(file, "width", node ? 4096 : 64);
  put(file, "mem_clk_max", 1000);
}

static void describe_cache(FILE *file, unsigned node, unsigned level) {
  put(file, "processor_id_low", (uint64_t)FIRST_SIMD_ID * node);
  put(file, "level", level);
  put(file, "size", 16ULL * level);
  put(file, "cache_line_size", 64);
  put(file, "type", CACHE_OF_GPU_DATA);
}

static void describe_link(FILE *file, unsigned from, unsigned to) {
  put(file, "type", LINK_PCIE);
  put(file, "node_from", from);
  put(file, "node_to", to);
  put(file, "weight", 20);
  put(file, "flags", 1);
}

/* If `*name` starts with "FOLDER/NUMBER/", moves past that. */
static bool enter(const char **name, const char *folder, unsigned *number) {
  size_t length = strlen(folder);
  if (strncmp(*name, folder, length) != 0 || (*name)[length] != '/')
    return false;
  char *end = NULL;
  *number = (unsigned)strtoul(*name + length + 1, &end, 10);
  *name = end + (*end == '/');
  return true;
}

static bool write_node_file(FILE *file, unsigned node, const char *name) {
  unsigned part = 0;
  if (strcmp(name, "gpu_id") == 0)
    fprintf(file, "%u\n", node ? GPU_ID_BASE + node : 0);
  else if (strcmp(name, "properties") == 0)
    node ? describe_gpu(file, node) : describe_cpu(file);
  else if (enter(&name, "mem_banks", &part))
    describe_memory(file, node);
  else if (enter(&name, "caches", &part))
    describe_cache(file, node, part + 1);
  else if (enter(&name, "io_links", &part))
    describe_link(file, node, node ? 0 : part + 1);
  else
    return false;
  return true;
}

bool write_topology_file(FILE *file, const char *name) {
  unsigned node = 0;
  if (enter(&name, "nodes", &node))
    return node <= gpu_count() && write_node_file(file, node, name);
  if (strcmp(name, "generation_id") == 0)
    fputs("1\n", file);
  else if (strcmp(name, "system_properties") == 0)
    put(file, "platform_id", 0);
  else
    return false;
  return true;
}
