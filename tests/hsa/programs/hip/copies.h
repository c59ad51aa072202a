/* `copies KIND...` copies and fills at many sizes. It makes no transfer but those that it prints:
 *   copy DIRECTION BYTES CALL     DIRECTION is one of the report's kinds of transfer
 *   returned KIND BYTES 1|0       whether bytes that went to the device came back the same
 * The latter is no "result", since the stand-in moves nothing when HIP copies by kernel. */
#pragma once

#include "lanes.h"

struct Span {
  size_t bytes, offset;
};

/* HIP picks its method by size and alignment. */
constexpr Span SPANS[] = {{4, 0},        {7, 1},      {4 * KIB, 0}, {4 * KIB + 3, 5},
                          {64 * KIB, 0}, {100001, 3}, {MIB + 1, 0}, {4 * MIB, 0}};
constexpr size_t ROOM = 4 * MIB + 4 * KIB;

__device__ char symbol_room[ROOM];

#define TRANSFER(direction, bytes, function, ...)                                                  \
  (HIP(function, __VA_ARGS__), printf("copy %s %zu %s\n", direction, size_t{bytes}, #function))

constexpr const char *TO_DEVICE = "host_to_device", *TO_HOST = "device_to_host";
constexpr const char *ON_DEVICE = "device_to_device", *FILL = "fill";

/* Where one span lies in each buffer. */
struct Trip {
  size_t bytes, offset;
  char *sent, *back, *device, *second;
  hipStream_t stream;
};

static void copy_blocking(const Trip &trip) {
  TRANSFER(TO_DEVICE, trip.bytes, hipMemcpy, trip.device, trip.sent, trip.bytes,
           hipMemcpyHostToDevice);
  TRANSFER(TO_HOST, trip.bytes, hipMemcpy, trip.back, trip.device, trip.bytes,
           hipMemcpyDeviceToHost);
}

static void send(const Trip &trip) {
  TRANSFER(TO_DEVICE, trip.bytes, hipMemcpyAsync, trip.device, trip.sent, trip.bytes,
           hipMemcpyHostToDevice, trip.stream);
}

static void fetch(const Trip &trip, const char *from) {
  TRANSFER(TO_HOST, trip.bytes, hipMemcpyAsync, trip.back, from, trip.bytes, hipMemcpyDeviceToHost,
           trip.stream);
}

static void copy_in_stream(const Trip &trip) {
  send(trip);
  fetch(trip, trip.device);
}

/* HIP must tell the directions from the addresses. */
static void copy_by_address(const Trip &trip) {
  TRANSFER(TO_DEVICE, trip.bytes, hipMemcpy, trip.device, trip.sent, trip.bytes, hipMemcpyDefault);
  TRANSFER(ON_DEVICE, trip.bytes, hipMemcpy, trip.second, trip.device, trip.bytes,
           hipMemcpyDefault);
  TRANSFER(TO_HOST, trip.bytes, hipMemcpy, trip.back, trip.second, trip.bytes, hipMemcpyDefault);
}

static void copy_by_named_direction(const Trip &trip) {
  TRANSFER(TO_DEVICE, trip.bytes, hipMemcpyHtoD, trip.device, trip.sent, trip.bytes);
  TRANSFER(ON_DEVICE, trip.bytes, hipMemcpyDtoD, trip.second, trip.device, trip.bytes);
  TRANSFER(TO_HOST, trip.bytes, hipMemcpyDtoH, trip.back, trip.second, trip.bytes);
}

static void copy_on_device(const Trip &trip) {
  send(trip);
  TRANSFER(ON_DEVICE, trip.bytes, hipMemcpyAsync, trip.second, trip.device, trip.bytes,
           hipMemcpyDeviceToDevice, trip.stream);
  fetch(trip, trip.second);
}

static void copy_by_symbol(const Trip &trip) {
  TRANSFER(TO_DEVICE, trip.bytes, hipMemcpyToSymbol, HIP_SYMBOL(symbol_room), trip.sent, trip.bytes,
           trip.offset, hipMemcpyHostToDevice);
  TRANSFER(TO_HOST, trip.bytes, hipMemcpyFromSymbolAsync, trip.back, HIP_SYMBOL(symbol_room),
           trip.bytes, trip.offset, hipMemcpyDeviceToHost, trip.stream);
}

/* Rows lie together on the host, and apart on the device. */
static void copy_rows(const Trip &trip) {
  size_t rows = trip.bytes % 4 ? 1 : 4;
  rows = trip.bytes % 11 ? rows : 11;
  size_t width = trip.bytes / rows, pitch = width + 64;
  TRANSFER(TO_DEVICE, trip.bytes, hipMemcpy2D, trip.device, pitch, trip.sent, width, width, rows,
           hipMemcpyHostToDevice);
  TRANSFER(FILL, trip.bytes, hipMemset2DAsync, trip.second, pitch, 0, width, rows, trip.stream);
  TRANSFER(ON_DEVICE, trip.bytes, hipMemcpy2DAsync, trip.second, pitch, trip.device, pitch, width,
           rows, hipMemcpyDeviceToDevice, trip.stream);
  TRANSFER(TO_HOST, trip.bytes, hipMemcpy2DAsync, trip.back, width, trip.second, pitch, width, rows,
           hipMemcpyDeviceToHost, trip.stream);
}

static void fill(const Trip &trip) {
  char *aligned = trip.second - trip.offset;
  size_t halves = trip.bytes / 2, words = trip.bytes / 4;
  TRANSFER(FILL, trip.bytes, hipMemset, trip.second, 1, trip.bytes);
  TRANSFER(FILL, 2 * halves, hipMemsetD16, aligned, 2, halves);
  TRANSFER(FILL, 4 * words, hipMemsetD32Async, aligned, 3, words, trip.stream);
  TRANSFER(FILL, trip.bytes, hipMemsetAsync, trip.device, 4, trip.bytes, trip.stream);
  memset(trip.sent, 4, trip.bytes);
  fetch(trip, trip.device);
}

static void copy_by_graph(const Trip &trip) {
  hipGraph_t graph;
  hipGraphNode_t nodes[4];
  hipMemsetParams zeros = {};
  zeros.dst = trip.second;
  zeros.elementSize = zeros.height = 1;
  zeros.width = zeros.pitch = trip.bytes;
  HIP(hipGraphCreate, &graph, 0);
  HIP(hipGraphAddMemsetNode, nodes, graph, nullptr, 0, &zeros);
  HIP(hipGraphAddMemcpyNode1D, nodes + 1, graph, nodes, 1, trip.device, trip.sent, trip.bytes,
      hipMemcpyHostToDevice);
  HIP(hipGraphAddMemcpyNode1D, nodes + 2, graph, nodes + 1, 1, trip.second, trip.device, trip.bytes,
      hipMemcpyDeviceToDevice);
  HIP(hipGraphAddMemcpyNode1D, nodes + 3, graph, nodes + 2, 1, trip.back, trip.second, trip.bytes,
      hipMemcpyDeviceToHost);
  hipGraphExec_t executable = instantiate(graph);
  for (int launch = 0; launch < 2; launch++) {
    HIP(hipGraphLaunch, executable, trip.stream);
    for (const char *direction : {FILL, TO_DEVICE, ON_DEVICE, TO_HOST})
      printf("copy %s %zu hipGraphLaunch\n", direction, trip.bytes);
    HIP(hipStreamSynchronize, trip.stream);
  }
  HIP(hipGraphExecDestroy, executable);
  HIP(hipGraphDestroy, graph);
}

static const struct CopyKind {
  const char *name;
  bool pinned;
  void (*run)(const Trip &);
} COPY_KINDS[] = {
    {"pageable", false, copy_blocking},
    {"pageable_async", false, copy_in_stream},
    {"pinned", true, copy_blocking},
    {"pinned_async", true, copy_in_stream},
    {"default", true, copy_by_address},
    {"named", false, copy_by_named_direction},
    {"device", true, copy_on_device},
    {"symbol", false, copy_by_symbol},
    {"2d", true, copy_rows},
    {"memset", true, fill},
    {"graph", true, copy_by_graph},
};

static void copy_every_span(const CopyKind &kind, char *host, char *device, hipStream_t stream) {
  static char mark;
  for (Span span : SPANS) {
    size_t bytes = span.bytes, offset = span.offset;
    Trip trip = {
        bytes, offset, host + offset, host + ROOM + offset, device + offset, device + ROOM + offset,
        stream};
    memset(trip.sent, ++mark, bytes);
    memset(trip.back, 0, bytes);
    kind.run(trip);
    HIP(hipStreamSynchronize, stream);
    printf("returned %s %zu %d\n", kind.name, bytes, memcmp(trip.sent, trip.back, bytes) == 0);
  }
}

/* With no KIND, it does them all. */
SCENARIO(copies) {
  alignas(4096) static char pageable[2 * ROOM];
  char *pinned, *device;
  hipStream_t stream;
  HIP(hipStreamCreate, &stream); /* which keeps its order with the blocking calls */
  HIP(hipHostMalloc, (void **)&pinned, 2 * ROOM, hipHostMallocDefault);
  HIP(hipMalloc, (void **)&device, 2 * ROOM);
  for (const CopyKind &kind : COPY_KINDS) {
    bool wanted = !arguments[0];
    for (char **name = arguments; *name; name++)
      wanted |= is(*name, kind.name);
    if (wanted)
      copy_every_span(kind, kind.pinned ? pinned : pageable, device, stream);
  }
  HIP(hipFree, device);
  HIP(hipHostFree, pinned);
  HIP(hipStreamDestroy, stream);
}

/* Copies of 4, 5 and 6 MiB from one buffer, which is registered for the second alone. */
SCENARIO(registered) {
  enum { MIB = 1 << 20 };
  alignas(4096) static char host[6 * MIB];
  char *device;
  HIP(hipMalloc, (void **)&device, sizeof host);
  HIP(hipMemcpy, device, host, 4 * MIB, hipMemcpyHostToDevice);
  HIP(hipHostRegister, host, sizeof host, hipHostRegisterDefault);
  HIP(hipMemcpy, device, host, 5 * MIB, hipMemcpyHostToDevice);
  HIP(hipHostUnregister, host);
  HIP(hipMemcpy, device, host, 6 * MIB, hipMemcpyHostToDevice);
  HIP(hipFree, device);
}
