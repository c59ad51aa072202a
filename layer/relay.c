#include "layer/relay.h"

#include "layer/lock.h"

#include <stdlib.h>

static struct relay relays = {.previous = &relays, .next = &relays};

void *relay_create(size_t size, any_function notify, void *user_data) {
  struct relay *relay = calloc(1, size);
  if (!relay)
    return NULL;
  if (!layer_lock()) {
    free(relay);
    return NULL;
  }
  *relay = (struct relay){&relays, relays.next, notify, user_data};
  relays.next = relay->next->previous = relay;
  layer_unlock();
  return relay;
}

void relay_destroy(struct relay *relay) {
  if (!layer_lock())
    return;
  relay->previous->next = relay->next;
  relay->next->previous = relay->previous;
  layer_unlock();
  free(relay);
}
