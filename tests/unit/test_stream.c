#include "merge/stream/merger.h"
#include "tests/unit/events.h"
#include "tests/unit/unit.h"

enum { EVENTS = 3000, MOST_LISTS = 40, NO_LIMIT = 1 << 30 };

static const struct source sources[2] = {{.number = 0}, {.number = 1}};

struct seen_event {
  int64_t time;
  uint64_t kind;
  uint64_t outcome;
  uint64_t source;
  uint64_t id; /* a command's, as its detail has it; else the thread */
};

struct seen_events {
  struct seen_event *items;
  size_t count;
  size_t capacity;
};

static void add(struct event_list *list, struct event event) {
  if (event.kind == EVENT_COMMAND) {
    struct command *command = event_list_add_detail(list, sizeof *command, &event.detail_at);
    *command = (struct command){.bytes = event.execution.id};
    event_list_count_command(list, &event);
  }
  *event_list_add(list) = event;
}

static void take_before(struct merger *merger, int64_t time, struct seen_events *seen) {
  for (const struct event *event; (event = merger_next(merger, time));) {
    bool is_command = event->kind == EVENT_COMMAND || event->kind == EVENT_LAUNCH;
    APPEND(*seen, (struct seen_event){event->kind == EVENT_LAUNCH ? event->execution.enqueued
                                                                  : event->start,
                                      event->kind, event->outcome, event->source->number,
                                      is_command ? event->command->bytes : event->thread});
  }
}

static int64_t earliest_of(const struct event_list *list) {
  return list->order.count ? list->order.items[0].time : INT64_MIN;
}

static int compare_lists(const void *left, const void *right) {
  return COMPARE(earliest_of(*(struct event_list *const *)left),
                 earliest_of(*(struct event_list *const *)right));
}

/* Deals the events out at random, and merges the lists as a walk does. */
static struct seen_events stream_of(const struct event *events, size_t count, size_t list_count,
                                    size_t most_bytes) {
  struct event_list *lists[MOST_LISTS];
  for (size_t at = 0; at < list_count; at++)
    lists[at] = event_list_create(false);
  bool by_time = random_below(2);
  for (size_t at = 0; at < count; at++)
    add(lists[by_time ? at * list_count / count : random_below(list_count)], events[at]);
  for (size_t at = 0; at < list_count; at++)
    event_list_sort(lists[at]);
  qsort(lists, list_count, sizeof(void *), compare_lists);

  struct merger merger = {.most_bytes = most_bytes, .spill = {.directory = "."}};
  /* As if thousands of lists were waiting already. */
  merger.spill.bytes_in_memory = random_below(2) ? SPILL_MOST_BYTES_IN_MEMORY : 0;
  struct seen_events seen = {0};
  for (size_t at = 0; at < list_count; at++) {
    merger_add(&merger, lists[at], NULL);
    take_before(&merger, at + 1 < list_count ? earliest_of(lists[at + 1]) : INT64_MAX, &seen);
  }
  assert_int_equal(merger.spill.error, 0);
  assert_int_equal(merger.spill.is_open, most_bytes == 0);
  merger_free(&merger);
  event_list_free_spares();
  return seen;
}

static void assert_stream(const struct event *events, size_t count, const struct seen_event *wanted,
                          size_t wanted_count) {
  for (size_t lists = 1; lists <= count; lists++) {
    struct seen_events seen = stream_of(events, count, lists, NO_LIMIT);
    assert_int_equal(seen.count, wanted_count);
    assert_memory_equal(seen.items, wanted, wanted_count * sizeof *wanted);
    free(seen.items);
  }
}

TEST(an_instant_has_launches_then_the_longest_host_events_then_commands) {
  struct event call = {.start = 10, .end = 15, .source = sources, .thread = 1, .kind = EVENT_CALL};
  const struct event events[] = {command_event(sources, 7, 10, 10, 3), call,
                                 range_event(sources, 2, 10, 15, GTAP_RANGE_NESTED),
                                 range_event(sources, 3, 10, 90, GTAP_RANGE_NESTED)};
  const struct seen_event wanted[] = {{10, EVENT_LAUNCH, OUTCOME_TIMED, 0, 7},
                                      {10, EVENT_RANGE, OUTCOME_TIMED, 0, 3},
                                      {10, EVENT_RANGE, OUTCOME_TIMED, 0, 2},
                                      {10, EVENT_CALL, OUTCOME_TIMED, 0, 1},
                                      {10, EVENT_COMMAND, OUTCOME_TIMED, 0, 7}};
  assert_stream(events, COUNT_OF(events), wanted, COUNT_OF(wanted));
}

TEST(a_beginning_is_kept_only_without_its_end) {
  struct event done = command_event(sources, 1, 10, 20, 5);
  struct event other_source = submission_of(command_event(&sources[1], 1, 10, 0, 0));
  struct event range = range_event(sources, 4, 30, 30, GTAP_RANGE_NESTED);
  struct event begun = range_event(sources, 4, 30, 99, GTAP_RANGE_NESTED);
  begun.outcome = OUTCOME_UNFINISHED;
  struct event never_ended = begun;
  never_ended.range.id = 2;
  const struct event events[] = {submission_of(done), other_source, begun,
                                 never_ended,         range,        done};
  const struct seen_event wanted[] = {{10, EVENT_LAUNCH, OUTCOME_TIMED, 0, 1},
                                      {10, EVENT_COMMAND, OUTCOME_UNFINISHED, 1, 1},
                                      {20, EVENT_COMMAND, OUTCOME_TIMED, 0, 1},
                                      {30, EVENT_RANGE, OUTCOME_TIMED, 0, 4},
                                      {30, EVENT_RANGE, OUTCOME_UNFINISHED, 0, 4}};
  assert_stream(events, COUNT_OF(events), wanted, COUNT_OF(wanted));
}

/* Times are few, so that many events share an instant. Returns how many places they have. */
static size_t make_random_events(struct event *events) {
  size_t places = 0;
  for (uint64_t at = 0; at < EVENTS; at += 2) {
    const struct source *source = &sources[random_below(2)];
    int64_t time = (int64_t)(at / 8 + random_below(20));
    struct event command = command_event(source, at, time, time + (int64_t)random_below(30), 1);
    bool finishes = random_below(10);
    events[at] = submission_of(command);
    events[at + 1] =
        finishes ? command
                 : range_event(source, at, time, time + (int64_t)random_below(3), GTAP_RANGE_FREE);
    places += 2;
  }
  return places;
}

TEST(any_split_gives_the_same_stream_in_memory_or_spilled) {
  static struct event events[EVENTS];
  for (int round = 0; round < 20; round++) {
    size_t places = make_random_events(events);
    struct seen_events whole = stream_of(events, EVENTS, 1, NO_LIMIT);
    assert_int_equal(whole.count, places);
    for (size_t at = 1; at < whole.count; at++)
      assert_true(whole.items[at - 1].time <= whole.items[at].time);
    struct seen_events split =
        stream_of(events, EVENTS, 2 + random_below(MOST_LISTS - 1), round % 2 ? 0 : NO_LIMIT);
    assert_int_equal(split.count, whole.count);
    assert_memory_equal(split.items, whole.items, whole.count * sizeof *whole.items);
    free(whole.items);
    free(split.items);
  }
}

TEST(the_scratch_file_grows_only_with_the_lists_that_overlap) {
  struct merger merger = {.spill = {.directory = "."}};
  struct seen_events seen = {0};
  uint64_t size_for_one = 0;
  for (int64_t chunk = 0; chunk < 50; chunk++) {
    struct event_list *list = event_list_create(false);
    for (int64_t at = 100 * chunk; at < 100 * (chunk + 1); at++)
      add(list, command_event(sources, (uint64_t)at, at, at, 1));
    event_list_sort(list);
    merger_add(&merger, list, NULL);
    size_for_one = chunk ? size_for_one : merger.spill.size;
    take_before(&merger, 100 * (chunk + 1), &seen);
  }
  assert_int_equal(seen.count, 2 * 50 * 100);
  assert_true(size_for_one);
  assert_int_equal(merger.spill.size, size_for_one);
  merger_free(&merger);
  free(seen.items);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_instant_has_launches_then_the_longest_host_events_then_commands),
      cmocka_unit_test(a_beginning_is_kept_only_without_its_end),
      cmocka_unit_test(any_split_gives_the_same_stream_in_memory_or_spilled),
      cmocka_unit_test(the_scratch_file_grows_only_with_the_lists_that_overlap),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
