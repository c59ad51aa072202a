#include "analysis/totals/attribution.h"
#include "tests/unit/events.h"
#include "tests/unit/unit.h"

enum { LENGTH = 400, THREADS = 3, MOST_EVENTS = 8 * LENGTH };

enum { MAIN = 99, HELPER = 50 };

static struct process processes[2] = {{.number = 0, .key.pid = MAIN}, {.number = 1}};
static const struct source sources[2] = {{.process = &processes[0]}, {.process = &processes[1]}};

static struct event launch_event(const struct source *source, uint64_t thread, int64_t time,
                                 int64_t ns) {
  struct event launch = command_event(source, 0, time, time + 1000, ns);
  launch.kind = EVENT_LAUNCH;
  launch.thread = thread;
  return launch;
}

/* The events are in the stream's order. Each range's time goes to its own place. */
static void attribute(const struct event *events, size_t count, struct inside_ranges *inside) {
  struct attribution attribution = {0};
  struct pass pass = attribution_pass(&attribution);
  for (size_t at = 0; at < count; at++) {
    inside[at] = (struct inside_ranges){0};
    if (events[at].kind != EVENT_RANGE)
      pass.take[events[at].kind](pass.state, &events[at]);
    else
      attribution_open(&attribution, &events[at], (const char *)&inside[at], &inside[at]);
  }
  attribution_end(&attribution);
}

TEST(both_ends_of_a_range_are_inside_it) {
  const struct event events[] = {launch_event(sources, 1, 9, 1), launch_event(sources, 1, 10, 20),
                                 range_event(sources, 1, 10, 20, GTAP_RANGE_NESTED),
                                 launch_event(sources, 1, 20, 300),
                                 launch_event(sources, 1, 21, 4000)};
  struct inside_ranges inside[COUNT_OF(events)];
  attribute(events, COUNT_OF(events), inside);
  assert_int_equal(inside[2].device_ns, 320);
}

TEST(a_nested_range_has_its_thread_and_a_free_one_its_process) {
  const struct event events[] = {range_event(sources, 1, 0, 50, GTAP_RANGE_NESTED),
                                 range_event(sources, 1, 0, 50, GTAP_RANGE_FREE),
                                 range_event(sources, 2, 0, 50, GTAP_RANGE_NESTED),
                                 launch_event(sources, 1, 5, 1),
                                 launch_event(sources, 2, 6, 20),
                                 launch_event(&sources[1], 1, 7, 300)};
  struct inside_ranges inside[COUNT_OF(events)];
  attribute(events, COUNT_OF(events), inside);
  assert_int_equal(inside[0].device_ns, 1);
  assert_int_equal(inside[1].device_ns, 21);
  assert_int_equal(inside[2].device_ns, 20);
}

static struct event wait_event(uint64_t thread, int64_t start, int64_t end) {
  static const struct function wait = {.traits = GTAP_WAITS};
  return (struct event){.start = start,
                        .end = end,
                        .source = sources,
                        .thread = thread,
                        .kind = EVENT_CALL,
                        .call.function = &wait};
}

TEST(the_main_thread_is_no_helper) {
  const struct event events[] = {range_event(sources, 1, 0, 50, GTAP_RANGE_NESTED),
                                 launch_event(sources, MAIN, 5, 1),
                                 launch_event(sources, HELPER, 6, 20)};
  struct inside_ranges inside[COUNT_OF(events)];
  attribute(events, COUNT_OF(events), inside);
  assert_int_equal(inside[0].device_ns, 20);
}

TEST(a_thread_that_works_at_the_same_time_has_no_helper) {
  const struct event events[] = {range_event(sources, MAIN, 0, 90, GTAP_RANGE_NESTED),
                                 range_event(sources, MAIN, 1, 30, GTAP_RANGE_NESTED),
                                 launch_event(sources, MAIN, 5, 1),
                                 wait_event(MAIN, 10, 30),
                                 launch_event(sources, HELPER, 15, 20),
                                 launch_event(sources, 1, 40, 300),
                                 wait_event(MAIN, 50, 60)};
  struct inside_ranges inside[COUNT_OF(events)];
  attribute(events, COUNT_OF(events), inside);
  assert_int_equal(inside[0].device_ns, 301);
  assert_int_equal(inside[1].device_ns, 1);
}

TEST(a_helper_works_for_the_thread_that_waits) {
  const struct event events[] = {range_event(sources, MAIN, 0, 90, GTAP_RANGE_NESTED),
                                 range_event(sources, 1, 1, 90, GTAP_RANGE_NESTED),
                                 range_event(sources, 2, 2, 90, GTAP_RANGE_NESTED),
                                 launch_event(sources, 2, 5, 1),
                                 wait_event(2, 10, 30),
                                 launch_event(sources, HELPER, 15, 20)};
  struct inside_ranges inside[COUNT_OF(events)];
  attribute(events, COUNT_OF(events), inside);
  const struct inside_ranges wanted[] = {{.device_ns = 21}, {0}, {.device_ns = 1}};
  assert_memory_equal(inside, wanted, sizeof wanted);
}

/* What a range of the main thread gets, which lasts from 10 to 90. */
static uint64_t main_gets(const struct event *others, size_t count) {
  struct event events[8] = {range_event(sources, MAIN, 10, 90, GTAP_RANGE_NESTED)};
  struct inside_ranges inside[COUNT_OF(events)];
  memcpy(events + 1, others, count * sizeof *others);
  attribute(events, count + 1, inside);
  return inside[0].device_ns;
}

TEST(the_main_thread_gets_the_ranges_that_it_only_waits_for) {
  const struct event within = range_event(sources, HELPER, 20, 80, GTAP_RANGE_NESTED);
  const struct event beyond = range_event(sources, HELPER, 20, 99, GTAP_RANGE_NESTED);
  const struct event launch = launch_event(sources, HELPER, 30, 20);
  const struct event own_launch = launch_event(sources, MAIN, 40, 1);
  assert_int_equal(main_gets((struct event[]){within, launch}, 2), 20);
  assert_int_equal(main_gets((struct event[]){beyond, launch}, 2), 0);
  assert_int_equal(main_gets((struct event[]){within, launch, own_launch}, 3), 1);
  assert_int_equal(main_gets((struct event[]){within, wait_event(MAIN, 25, 35), launch}, 3), 0);
}

TEST(a_thread_that_was_seen_to_work_alongside_is_no_helper_later) {
  const struct event events[] = {range_event(sources, MAIN, 0, 30, GTAP_RANGE_NESTED),
                                 wait_event(MAIN, 10, 30),
                                 launch_event(sources, HELPER, 15, 20),
                                 range_event(sources, MAIN, 40, 60, GTAP_RANGE_NESTED),
                                 launch_event(sources, HELPER, 50, 300),
                                 launch_event(sources, 1, 51, 4000)};
  struct inside_ranges inside[COUNT_OF(events)];
  attribute(events, COUNT_OF(events), inside);
  assert_int_equal(inside[0].device_ns, 0);
  assert_int_equal(inside[3].device_ns, 4000);
}

TEST(what_a_worker_launches_between_its_ranges_is_not_for_another_worker) {
  const struct event events[] = {range_event(sources, MAIN, 0, 90, GTAP_RANGE_NESTED),
                                 range_event(sources, 1, 1, 5, GTAP_RANGE_NESTED),
                                 range_event(sources, 2, 2, 80, GTAP_RANGE_NESTED),
                                 launch_event(sources, 2, 3, 1), launch_event(sources, 1, 10, 20)};
  struct inside_ranges inside[COUNT_OF(events)];
  attribute(events, COUNT_OF(events), inside);
  const struct inside_ranges wanted[] = {{.device_ns = 21}, {0}, {.device_ns = 1}};
  assert_memory_equal(inside, wanted, sizeof wanted);
}

TEST(a_range_knows_how_much_of_it_was_not_recorded) {
  struct event hole = {.start = 20, .end = 50, .source = sources, .kind = EVENT_NOT_RECORDED};
  const struct event events[] = {range_event(sources, 1, 0, 15, GTAP_RANGE_FREE),
                                 range_event(sources, 1, 10, 25, GTAP_RANGE_FREE), hole,
                                 range_event(sources, 1, 40, 90, GTAP_RANGE_FREE)};
  struct inside_ranges inside[COUNT_OF(events)];
  attribute(events, COUNT_OF(events), inside);
  assert_int_equal(inside[0].unrecorded_ns, 0);
  assert_int_equal(inside[1].unrecorded_ns, 5);
  assert_int_equal(inside[3].unrecorded_ns, 10);
}

static uint64_t launched_inside(const struct event *range, const struct event *events,
                                size_t count) {
  uint64_t ns = 0;
  for (const struct event *launch = events; launch < events + count; launch++)
    if (launch->kind == EVENT_LAUNCH && launch->source == range->source &&
        (range->range.kind == GTAP_RANGE_FREE || launch->thread == range->thread) &&
        launch->execution.enqueued >= range->start && launch->execution.enqueued <= range->end)
      ns += event_ns(launch);
  return ns;
}

TEST(random_ranges_get_what_a_search_finds) {
  static struct event events[MOST_EVENTS];
  static struct inside_ranges inside[MOST_EVENTS];
  size_t count = 0;
  /* So that none is a helper. */
  for (size_t at = 0; at < COUNT_OF(sources) * THREADS; at++)
    events[count++] = range_event(&sources[at % 2], at / 2, -1, LENGTH, GTAP_RANGE_NESTED);
  for (int64_t time = 0; time < LENGTH; time++) {
    for (uint64_t left = random_below(4); left; left--)
      events[count++] = launch_event(&sources[random_below(2)], random_below(THREADS), time,
                                     (int64_t)random_below(1000));
    for (uint64_t left = random_below(3); left; left--) {
      int64_t length = (int64_t)random_below(random_below(4) ? 10 : LENGTH);
      events[count++] =
          range_event(&sources[random_below(2)], random_below(THREADS), time, time + length,
                      random_below(2) ? GTAP_RANGE_NESTED : GTAP_RANGE_FREE);
    }
  }
  attribute(events, count, inside);
  for (size_t at = 0; at < count; at++)
    if (events[at].kind == EVENT_RANGE)
      assert_int_equal(inside[at].device_ns, launched_inside(&events[at], events, count));
}

static bool is_in_a_range(const struct event *launch, const struct event *events, size_t count) {
  for (const struct event *range = events; range < events + count; range++)
    if (range->kind == EVENT_RANGE && launch->execution.enqueued >= range->start &&
        launch->execution.enqueued <= range->end)
      return true;
  return false;
}

TEST(random_ranges_of_one_name_get_each_launch_once) {
  static struct event events[2 * LENGTH];
  struct attribution attribution = {0};
  struct pass pass = attribution_pass(&attribution);
  struct inside_ranges inside = {0};
  uint64_t wanted = 0;
  for (size_t at = 0; at < COUNT_OF(events); at += 2) {
    int64_t time = 2 * (int64_t)at;
    uint64_t thread = random_below(2) ? MAIN : HELPER;
    events[at] =
        range_event(sources, MAIN, time, time + (int64_t)random_below(random_below(9) ? 3 : 30),
                    GTAP_RANGE_NESTED);
    events[at + 1] = launch_event(sources, thread, time + 2, (int64_t)random_below(1000));
    attribution_open(&attribution, &events[at], "name", &inside);
    pass.take[EVENT_LAUNCH](pass.state, &events[at + 1]);
    wanted += is_in_a_range(&events[at + 1], events, at + 1) ? event_ns(&events[at + 1]) : 0;
  }
  attribution_end(&attribution);
  assert_int_equal(inside.device_ns, wanted);
  assert_int_equal(inside.doubtful_ns, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(both_ends_of_a_range_are_inside_it),
      cmocka_unit_test(a_nested_range_has_its_thread_and_a_free_one_its_process),
      cmocka_unit_test(the_main_thread_is_no_helper),
      cmocka_unit_test(a_thread_that_works_at_the_same_time_has_no_helper),
      cmocka_unit_test(a_helper_works_for_the_thread_that_waits),
      cmocka_unit_test(the_main_thread_gets_the_ranges_that_it_only_waits_for),
      cmocka_unit_test(a_thread_that_was_seen_to_work_alongside_is_no_helper_later),
      cmocka_unit_test(what_a_worker_launches_between_its_ranges_is_not_for_another_worker),
      cmocka_unit_test(random_ranges_of_one_name_get_each_launch_once),
      cmocka_unit_test(a_range_knows_how_much_of_it_was_not_recorded),
      cmocka_unit_test(random_ranges_get_what_a_search_finds),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
