#include "format/records.h"
#include "rcprof/files/pages.h"

#include <inttypes.h>
#include <string.h>

enum { TOP = 10 };

struct sum {
  const char *name;
  const char *device;
  uint64_t count;
  uint64_t ns;
  uint64_t least_ns;
  uint64_t most_ns;
  uint64_t bytes;
  bool has_repeats; /* so the least and the most are not known */
};

static int compare_sums(const void *left, const void *right) {
  return COMPARE((*(struct sum *const *)right)->ns, (*(struct sum *const *)left)->ns);
}

static int compare_items(const void *left, const void *right) {
  return COMPARE(((const struct timed_item *)right)->ns, ((const struct timed_item *)left)->ns);
}

/* Fills `sums`, largest first, and returns the time of all. */
static uint64_t add_up(struct index *sums, const struct timed_items *items, bool by_device) {
  uint64_t total = 0;
  FOR_EACH (item, *items) {
    struct sum key = {item->name, .device = by_device ? item->device : NULL};
    struct sum *sum = index_entry(sums, &key, offsetof(struct sum, count), sizeof key);
    sum->least_ns = sum->count ? MIN(sum->least_ns, item->ns) : item->ns;
    sum->most_ns = MAX(sum->most_ns, item->ns);
    sum->count += MIN(MAX(item->repeats, 1), UINT32_MAX);
    sum->has_repeats |= item->repeats > 1;
    sum->ns += item->ns;
    if (sum->bytes != GTAP_UNKNOWN)
      sum->bytes = item->bytes == GTAP_UNKNOWN ? GTAP_UNKNOWN : sum->bytes + item->bytes;
    total += item->ns;
  }
  SORT(sums->entries, compare_sums);
  return total;
}

static void time_cell(struct rcprof_page *page, uint64_t ns) {
  if (ns == GTAP_UNKNOWN)
    page_cell(page, "NA");
  else
    page_cell(page, "%.5f", (double)ns / NS_PER_MS);
}

static void count_cell(struct rcprof_page *page, uint64_t count) {
  if (count == GTAP_UNKNOWN)
    page_cell(page, "NA");
  else
    page_cell(page, "%" PRIu64, count);
}

static void ratio_cell(struct rcprof_page *page, double amount, uint64_t ns) {
  if (ns)
    page_cell(page, "%.2f", amount / (double)ns);
  else
    page_cell(page, "NA");
}

/* In rcprof's MB, which are MiB. */
static void rate_cell(struct rcprof_page *page, uint64_t bytes, uint64_t ns) {
  ratio_cell(page, (double)bytes / 0x1p20 * NS_PER_SECOND, bytes == GTAP_UNKNOWN ? 0 : ns);
}

static void fill_time_summary(struct rcprof_page *page, const struct timed_items *items,
                              bool of_kernels) {
  struct index sums = {0};
  uint64_t total = add_up(&sums, items, of_kernels);
  FOR_EACH (entry, sums.entries) {
    const struct sum *sum = *entry;
    page_row(page);
    page_cell(page, "%s", sum->name);
    if (of_kernels) {
      page_cell(page, "%s", sum->device);
      count_cell(page, sum->count);
    }
    time_cell(page, sum->ns);
    ratio_cell(page, 100.0 * (double)sum->ns, total);
    if (!of_kernels)
      count_cell(page, sum->count);
    time_cell(page, sum->ns / sum->count);
    time_cell(page, sum->has_repeats ? GTAP_UNKNOWN : sum->most_ns);
    time_cell(page, sum->has_repeats ? GTAP_UNKNOWN : sum->least_ns);
  }
  page_close(page);
  index_free(&sums);
}

static void fill_transfer_summary(struct rcprof_page *page, const struct timed_items *items) {
  struct index sums = {0};
  add_up(&sums, items, false);
  FOR_EACH (entry, sums.entries) {
    const struct sum *sum = *entry;
    page_row(page);
    page_cell(page, "%s", sum->name);
    count_cell(page, sum->count);
    time_cell(page, sum->ns);
    count_cell(page, sum->bytes);
    rate_cell(page, sum->bytes, sum->ns);
  }
  page_close(page);
  index_free(&sums);
}

/* What does not apply to the item's API has no column. */
static void text_cell(struct rcprof_page *page, const char *text) {
  if (text)
    page_cell(page, "%s", text);
}

static void fill_list(struct rcprof_page *page, const struct timed_items *items, size_t most,
                      bool of_kernels) {
  for (size_t at = 0; at < MIN(items->count, most); at++) {
    const struct timed_item *item = &items->items[at];
    page_row(page);
    text_cell(page, item->source ? item->source : item->name);
    text_cell(page, item->context);
    text_cell(page, item->queue);
    text_cell(page, of_kernels || item->source ? item->device : NULL);
    time_cell(page, item->ns);
    text_cell(page, item->global_size);
    text_cell(page, item->local_size);
    if (!of_kernels) {
      count_cell(page, item->bytes);
      rate_cell(page, item->bytes, item->ns);
    }
    if (item->call_index) {
      count_cell(page, item->thread);
      count_cell(page, item->call_index);
    }
  }
  page_close(page);
}

#define TRANSFER_TITLES "Duration(ms)|Transfer Size(bytes)|Transfer Rate(MB/s)|Thread ID|Call Index"

static void add_pages(struct rcprof_pages *pages, const char *prefix, struct traced_api *api,
                      const char *kernel_titles, const char *transfer_titles) {
  SORT(api->kernels, compare_items);
  SORT(api->transfers, compare_items);
  if (api->calls.count)
    fill_time_summary(page_open(pages, prefix, "APISummary",
                                "API Name|Cumulative Time(ms)|% of Total Time|# of Calls|"
                                "Avg Time(ms)|Max Time(ms)|Min Time(ms)"),
                      &api->calls, false);
  if (api->kernels.count) {
    fill_time_summary(page_open(pages, prefix, "KernelSummary",
                                "Kernel Name|Device Name|# of Calls|Total Time(ms)|% of Total Time|"
                                "Avg Time(ms)|Max Time(ms)|Min Time(ms)"),
                      &api->kernels, true);
    fill_list(page_open(pages, prefix, "Top10KernelSummary", kernel_titles), &api->kernels, TOP,
              true);
    fill_list(page_open(pages, prefix, "KernelSummaryList", kernel_titles), &api->kernels, SIZE_MAX,
              true);
  }
  if (api->transfers.count) {
    fill_transfer_summary(page_open(pages, prefix, "DataTransferSummary",
                                    "Command Type|# of Transfers|Total Time(ms)|Total Size(bytes)|"
                                    "Avg Transfer Rate(MB/s)"),
                          &api->transfers);
    fill_list(page_open(pages, prefix, "Top10DataTransferSummary", transfer_titles),
              &api->transfers, TOP, false);
    fill_list(page_open(pages, prefix, "DataTransferList", transfer_titles), &api->transfers,
              SIZE_MAX, false);
  }
}

void add_summary_pages(struct rcprof_pages *pages, struct read_trace *trace) {
  add_pages(pages, "CL", &trace->opencl,
            "Kernel Name|Context ID|Command Queue ID|Device Name|Duration(ms)|Global Work Size|"
            "Work Group Size|Thread ID|Call Index",
            "Command Type|Context ID|Command Queue ID|" TRANSFER_TITLES);
  add_pages(pages, "HSA", &trace->hsa, "Kernel Name|Device Name|Duration(ms)",
            "Source Agent|Destination Agent|" TRANSFER_TITLES);
}
