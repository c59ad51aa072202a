#include "merge/stream/pairing.h"
#include "tests/unit/events.h"
#include "tests/unit/unit.h"

enum { LOWER_REGISTERS = 48 };

static struct process process;
static const struct device device;
static const struct runtime upper_runtime = {.runs_on = "lower"};
static const struct runtime lower_runtime;
static const struct source upper = {.process = &process, .runtime = &upper_runtime, .number = 1};
static const struct source lower = {.process = &process, .runtime = &lower_runtime};
static const char alpha[] = "alpha";
static const char beta[] = "beta";

static struct pairing pairing;
static struct event_list *decided;

static void give(struct event event, const char *kernel, int64_t seen) {
  struct command command = {
      .kernel = kernel,
      .device = &device,
      .kind = kernel ? GTAP_KIND_KERNEL : GTAP_KIND_HOST_TO_DEVICE,
      .resources = {.registers = event.source == &lower ? LOWER_REGISTERS : 0}};
  struct unpaired_commands commands = {0};
  unpaired_add(&commands, &event, &command, seen);
  pairing_take(&pairing, &commands);
}

/* Returns the time up to which the stream may go on. */
static int64_t decide(int64_t time) {
  if (decided)
    event_list_free(decided);
  decided = pairing_decide(&pairing, &time);
  return time;
}

static void assert_decided(size_t at, const struct source *source, uint64_t id, enum match match) {
  assert_true(at < decided->events.count);
  assert_ptr_equal(decided->events.items[at].source, source);
  assert_int_equal(decided->events.items[at].execution.id, id);
  assert_int_equal(decided->events.items[at].command->match, match);
}

static int start_afresh(__attribute__((unused)) void **state) {
  event_list_free(decided);
  decided = NULL;
  pairing_free(&pairing);
  pairing = (struct pairing){0};
  return 0;
}

TEST(a_pair_has_the_upper_times_and_the_lower_resources) {
  give(command_event(&lower, 9, 12, 21, 3), alpha, 30);
  give(command_event(&upper, 1, 10, 20, 5), alpha, 40);
  decide(INT64_MAX);
  assert_int_equal(decided->events.count, 1);
  assert_decided(0, &upper, 1, MATCH_FOUND);
  assert_int_equal(decided->events.items[0].start, 20);
  assert_int_equal(decided->events.items[0].command->resources.registers, LOWER_REGISTERS);
}

TEST(kernels_pair_by_name_and_then_by_order) {
  give(command_event(&upper, 1, 10, 20, 5), alpha, 90);
  give(command_event(&upper, 2, 11, 30, 5), beta, 90);
  give(command_event(&upper, 3, 12, 40, 5), alpha, 90);
  give(command_event(&lower, 7, 13, 30, 5), beta, 90);
  give(command_event(&lower, 8, 14, 20, 5), alpha, 90);
  give(command_event(&lower, 9, 95, 96, 1), alpha, 99); /* after the last was seen to be over */
  decide(INT64_MAX);
  assert_int_equal(decided->events.count, 4);
  assert_decided(0, &upper, 2, MATCH_FOUND);
  assert_decided(1, &upper, 1, MATCH_FOUND);
  assert_decided(2, &lower, 9, MATCH_MISSING);
  assert_decided(3, &upper, 3, MATCH_MISSING);
}

TEST(a_kernel_holds_the_stream_back_only_while_its_partner_may_come) {
  give(command_event(&upper, 1, 10, 20, 5), alpha, 40);
  assert_int_equal(decide(30), 10);
  assert_int_equal(decided->events.count, 0);
  assert_int_equal(decide(41), 41);
  assert_decided(0, &upper, 1, MATCH_MISSING);
}

TEST(an_unfinished_kernel_takes_its_partners_times) {
  give(submission_of(command_event(&upper, 1, 10, 0, 0)), alpha, NEVER_SEEN);
  assert_int_equal(decide(1000), 10);
  give(command_event(&lower, 9, 2000, 2100, 7), alpha, 2200);
  assert_int_equal(decide(3000), 3000);
  const struct event *event = decided->events.items;
  assert_decided(0, &upper, 1, MATCH_FOUND);
  assert_int_equal(event->outcome, OUTCOME_TIMED);
  assert_int_equal(event->execution.enqueued, 10);
  assert_int_equal(event_ns(event), 7);
}

TEST(a_submission_from_another_chunk_is_no_second_kernel) {
  struct event kernel = command_event(&upper, 1, 10, 20, 5);
  give(submission_of(kernel), alpha, NEVER_SEEN);
  give(kernel, alpha, 40);
  give(command_event(&lower, 9, 12, 21, 3), alpha, 30);
  assert_int_equal(decide(50), 50);
  assert_int_equal(decided->events.count, 1);
}

TEST(only_copies_that_serve_an_upper_transfer_are_left_out) {
  give(command_event(&lower, 7, 5, 6, 1), NULL, 8);
  give(command_event(&upper, 1, 10, 20, 5), NULL, 40);
  give(command_event(&lower, 8, 12, 20, 5), NULL, 30);
  give(command_event(&lower, 9, 41, 50, 5), NULL, 60);
  decide(INT64_MAX);
  assert_int_equal(decided->events.count, 3);
  assert_decided(0, &lower, 7, MATCH_NOT_EXPECTED);
  assert_decided(1, &upper, 1, MATCH_NOT_EXPECTED);
  assert_decided(2, &lower, 9, MATCH_NOT_EXPECTED);
}

#define AFRESH(test) cmocka_unit_test_teardown(test, start_afresh)

int main(void) {
  const struct CMUnitTest tests[] = {
      AFRESH(a_pair_has_the_upper_times_and_the_lower_resources),
      AFRESH(kernels_pair_by_name_and_then_by_order),
      AFRESH(a_kernel_holds_the_stream_back_only_while_its_partner_may_come),
      AFRESH(an_unfinished_kernel_takes_its_partners_times),
      AFRESH(a_submission_from_another_chunk_is_no_second_kernel),
      AFRESH(only_copies_that_serve_an_upper_transfer_are_left_out),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
