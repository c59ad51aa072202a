#pragma once

/* It has EXPORTED, and HIDDEN, which spares a library the look-up of an extern variable. */
#include "native_macros.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, as qsort wants. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* With a sanitizer's checks in every copy, the wrappers take three times as long to compile. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define ALWAYS_INLINE static inline
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#endif
#define NEVER_INLINE static __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(position) __attribute__((format(PRINTF_DIALECT, position, (position) + 1)))

/* These work on plain fields, which a file format's structs need and <stdatomic.h> does not offer.
 */
#define LOAD_RELAXED(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define LOAD_ACQUIRE(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE_RELAXED(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)
#define STORE_RELEASE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define FETCH_ADD(place, amount) __atomic_fetch_add(&(place), amount, __ATOMIC_RELAXED)
#define EXCHANGE(place, value) __atomic_exchange_n(&(place), value, __ATOMIC_ACQ_REL)
/* On failure, `*expected` gets what was found. */
#define COMPARE_EXCHANGE(place, expected, value)                                                   \
  __atomic_compare_exchange_n(&(place), expected, value, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
/* Puts `item` first in a list that is linked by its member `link`. */
#define PUSH_ATOMICALLY(first, item, link)                                                         \
  for ((item)->link = LOAD_RELAXED(first); !COMPARE_EXCHANGE(first, &(item)->link, item);)         \
  continue

#define KEEPING_ERRNO(...)                                                                         \
  do {                                                                                             \
    int kept_errno = errno;                                                                        \
    __VA_ARGS__;                                                                                   \
    errno = kept_errno;                                                                            \
  } while (0)

#define NS_PER_MS 1000000
#define NS_PER_SECOND 1000000000
