/* The handler that the runtime gives a queue's packets to, on their way to the hardware. */
#pragma once

#include <stdint.h>

typedef void packet_writer(const void *packets, uint64_t count);
typedef void packet_handler(const void *packets, uint64_t count, uint64_t index, void *queue,
                            packet_writer *writer);

packet_handler packets_take;
