#include "recorder/file/saving.h"

#include "recorder/file/storage_locks.h"

enum { SAVE_INTERVAL_NS = 100 * NS_PER_MS };

struct saving saving;

void saving_flush_all(uint64_t now) {
  bool mapped = !result_header || result_file_is_mapped();
  STORE_RELAXED(saving.next_due, mapped ? UINT64_MAX : now + recorder_ticks_in(SAVE_INTERVAL_NS));
  if (mapped)
    return;
  struct guest_visit visit = guest_enter();
  storage_save_header(writers_save(SAVE_REGULAR));
  guest_leave(visit);
}

void saving_catch_up(void) {
  struct guest_visit visit = guest_enter();
  if (storage_lock(LOCK_SAVING)) {
    /* Pairs with the release in saving_mark_essential. */
    uint64_t written = LOAD_ACQUIRE(saving.written);
    if (written != saving.saved)
      writers_save(SAVE_ESSENTIALS);
    STORE_RELEASE(saving.saved, written);
    storage_unlock(LOCK_SAVING);
  }
  guest_leave(visit);
}

void saving_forget(void) {
  saving = (struct saving){0};
}
