/* Memory that outlives its handle, lies on the host, or is another object's; and several devices.
 */
#include "tests/programs/rig.h"

enum { MIB = 1 << 20, MOST_DEVICES = 2 };

static char host_bytes[MIB];

static cl_mem buffer_with(const struct rig *rig, cl_mem_flags flags, size_t bytes, void *host) {
  cl_int status = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(rig->context, flags, bytes, host, &status);
  check(status, "clCreateBuffer");
  return buffer;
}

static cl_event hold_queue(const struct rig *rig) {
  cl_event gate = clCreateUserEvent(rig->context, NULL);
  OK(clEnqueueMarkerWithWaitList(rig->queue, 1, &gate, NULL));
  return gate;
}

static void finish(const struct rig *rig, cl_event gate) {
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(rig->queue));
  OK(clReleaseEvent(gate));
  rig_release(rig);
}

/* Each is released as soon as its kernel is enqueued. */
SCENARIO(temporaries) {
  struct rig rig = rig_on(0, 0);
  cl_event gate = hold_queue(&rig);
  for (long left = number(arguments[0]); left > 0; left--) {
    cl_mem buffer = buffer_with(&rig, CL_MEM_COPY_HOST_PTR, MIB, host_bytes);
    OK(clSetKernelArg(rig.alpha, 0, sizeof(cl_mem), &buffer));
    launch(rig.queue, rig.alpha, NULL, NULL);
    OK(clReleaseMemObject(buffer));
  }
  finish(&rig, gate);
}

SCENARIO(enqueued_frees) {
  struct rig rig = rig_on(0, 0);
  cl_event gate = hold_queue(&rig);
  for (long left = number(arguments[0]); left > 0; left--) {
    void *pointer = clSVMAlloc(rig.context, CL_MEM_READ_WRITE, MIB, 0);
    OK(clEnqueueSVMFree(rig.queue, 1, &pointer, NULL, NULL, 0, NULL, NULL));
  }
  launch(rig.queue, rig.alpha, NULL, NULL);
  finish(&rig, gate);
}

static cl_mem image_with(const struct rig *rig, cl_mem_flags flags, cl_image_desc description,
                         void *host) {
  cl_int status = CL_SUCCESS;
  cl_mem image = clCreateImage(rig->context, flags, &(cl_image_format){CL_RGBA, CL_UNORM_INT8},
                               &description, host, &status);
  check(status, "clCreateImage");
  return image;
}

/* Device: 4,096 and an image of 800. Shared: 1 MiB. Host: 10,000 and 20,000. */
SCENARIO(kinds_of_memory) {
  struct rig rig = rig_on(0, 0);
  void *shared = clSVMAlloc(rig.context, CL_MEM_READ_WRITE, MIB, 0);
  cl_mem plain = buffer_with(&rig, 0, 4096, NULL);
  cl_mem pinned =
      buffer_with(&rig, CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, 10000, host_bytes);
  void *mapped =
      clEnqueueMapBuffer(rig.queue, pinned, CL_TRUE, CL_MAP_READ, 0, 10000, 0, NULL, NULL, NULL);
  cl_mem others[] = {
      buffer_with(&rig, CL_MEM_USE_HOST_PTR, 20000, host_bytes),
      buffer_with(&rig, CL_MEM_USE_HOST_PTR, MIB, shared),
      buffer_with(&rig, CL_MEM_USE_HOST_PTR, 10000, mapped),
      image_with(&rig, 0, (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 1024, .buffer = plain},
                 NULL),
      image_with(&rig, CL_MEM_COPY_HOST_PTR,
                 (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, .image_width = 20, .image_height = 10},
                 host_bytes),
  };
  for (size_t at = 0; at < COUNT_OF(others); at++)
    OK(clReleaseMemObject(others[at]));
  OK(clEnqueueUnmapMemObject(rig.queue, pinned, mapped, 0, NULL, NULL));
  launch(rig.queue, rig.alpha, NULL, NULL);
  OK(clFinish(rig.queue));
  OK(clReleaseMemObject(pinned));
  OK(clReleaseMemObject(plain));
  clSVMFree(rig.context, shared);
  rig_release(&rig);
}

/* Device N, counted from 1, gets N MiB and N fills. The first argument is "whole" or "split", and
 * the others name the devices to use. */
SCENARIO(devices) {
  cl_platform_id platform = NULL;
  cl_device_id devices[MOST_DEVICES] = {0};
  const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0};
  bool is_split = strcmp(*arguments++, "split") == 0;
  OK(clGetPlatformIDs(1, &platform, NULL));
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, NULL));
  if (is_split)
    OK(clCreateSubDevices(devices[0], halves, MOST_DEVICES, devices, NULL));
  struct rig rigs[MOST_DEVICES];
  size_t used = 0;
  for (; used < MOST_DEVICES && arguments[used]; used++) {
    size_t count = (size_t)number(arguments[used]);
    struct rig *rig = &rigs[used];
    rig->device = devices[count - 1];
    rig->context = clCreateContext(NULL, 1, &rig->device, NULL, NULL, NULL);
    rig->queue = new_queue(rig, 0);
    rig->buffer = new_buffer(rig, count * MIB);
    for (; count; count--)
      OK(clEnqueueFillBuffer(rig->queue, rig->buffer, &count, 1, 0, MIB, 0, NULL, NULL));
    OK(clFinish(rig->queue));
  }
  while (used--) {
    OK(clReleaseMemObject(rigs[used].buffer));
    OK(clReleaseCommandQueue(rigs[used].queue));
    OK(clReleaseContext(rigs[used].context));
  }
  for (size_t at = 0; is_split && at < MOST_DEVICES; at++)
    OK(clReleaseDevice(devices[at]));
}

/* split_again ROUNDS: each time the device is split, and each half gets a fill. */
SCENARIO(split_again) {
  const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0};
  cl_platform_id platform = NULL;
  cl_device_id whole = NULL;
  OK(clGetPlatformIDs(1, &platform, NULL));
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &whole, NULL));
  for (long left = number(arguments[0]); left > 0; left--) {
    cl_device_id parts[MOST_DEVICES];
    OK(clCreateSubDevices(whole, halves, MOST_DEVICES, parts, NULL));
    for (size_t at = 0; at < MOST_DEVICES; at++) {
      struct rig rig = {.device = parts[at]};
      rig.context = clCreateContext(NULL, 1, &rig.device, NULL, NULL, NULL);
      rig.queue = new_queue(&rig, 0);
      rig.buffer = new_buffer(&rig, MIB);
      OK(clEnqueueFillBuffer(rig.queue, rig.buffer, &at, 1, 0, MIB, 0, NULL, NULL));
      OK(clFinish(rig.queue));
      OK(clReleaseMemObject(rig.buffer));
      OK(clReleaseCommandQueue(rig.queue));
      OK(clReleaseContext(rig.context));
      OK(clReleaseDevice(rig.device));
    }
  }
}

/* overlapping_buffers START END...: buffers over parts of one array, released in that order too. */
SCENARIO(overlapping_buffers) {
  enum { MOST_BUFFERS = 256 };
  struct rig rig = rig_on(0, 0);
  cl_mem buffers[MOST_BUFFERS];
  size_t count = 0;
  for (; *arguments && count < MOST_BUFFERS; arguments += 2) {
    long start = number(arguments[0]);
    buffers[count++] = buffer_with(&rig, CL_MEM_USE_HOST_PTR,
                                   (size_t)(number(arguments[1]) - start), host_bytes + start);
  }
  for (size_t at = 0; at < count; at++)
    OK(clReleaseMemObject(buffers[at]));
  rig_release(&rig);
}

/* Each copy has another size. */
SCENARIO(copies_between_places) {
  struct rig rig = rig_on(0, 0);
  void *shared = clSVMAlloc(rig.context, CL_MEM_READ_WRITE, 4096, 0);
  cl_mem pinned = buffer_with(&rig, CL_MEM_ALLOC_HOST_PTR, 4096, NULL);
  cl_mem own = buffer_with(&rig, CL_MEM_USE_HOST_PTR, 4096, host_bytes);
  cl_mem over_svm = buffer_with(&rig, CL_MEM_USE_HOST_PTR, 4096, shared);
  cl_mem part = clCreateSubBuffer(pinned, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                                  &(cl_buffer_region){0, 1024}, NULL);
  cl_mem image =
      image_with(&rig, 0, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 16, .image_height = 1}, NULL);
  const cl_mem pairs[][2] = {{pinned, rig.buffer},
                             {rig.buffer, own},
                             {own, pinned},
                             {part, rig.buffer},
                             {over_svm, rig.buffer}};
  const size_t origin[3] = {0};
  for (size_t at = 0; at < COUNT_OF(pairs); at++)
    OK(clEnqueueCopyBuffer(rig.queue, pairs[at][0], pairs[at][1], 0, 0, at + 1, 0, NULL, NULL));
  OK(clEnqueueCopyBufferRect(rig.queue, rig.buffer, pinned, origin, origin, (size_t[]){3, 2, 1}, 0,
                             0, 0, 0, 0, NULL, NULL));
  OK(clEnqueueCopyBufferToImage(rig.queue, pinned, image, 0, origin, (size_t[]){2, 1, 1}, 0, NULL,
                                NULL));
  OK(clEnqueueCopyImageToBuffer(rig.queue, image, pinned, origin, (size_t[]){3, 1, 1}, 0, 0, NULL,
                                NULL));
  OK(clFinish(rig.queue));
}
