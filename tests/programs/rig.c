#include "tests/programs/rig.h"

static const char *source =
    "kernel void alpha(global int *data, int rounds) {\n"
    "  int i = get_global_id(0);\n"
    "  for (int round = 0; round < rounds; round++) data[i] = data[i] * 3 + round;\n"
    "}\n"
    "kernel void beta(global int *data, int rounds) { data[get_global_id(0)] += rounds; }\n";

cl_command_queue new_queue(const struct rig *rig, cl_command_queue_properties properties) {
  cl_int status = CL_SUCCESS;
  cl_command_queue queue = CL(clCreateCommandQueue)(rig->context, rig->device, properties, &status);
  check(status, "clCreateCommandQueue");
  return queue;
}

cl_mem new_buffer(const struct rig *rig, size_t bytes) {
  return CL(clCreateBuffer)(rig->context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
}

static cl_kernel new_kernel(const struct rig *rig, const char *name) {
  cl_kernel kernel = CL(clCreateKernel)(rig->program, name, NULL);
  OK(CL(clSetKernelArg)(kernel, 0, sizeof(cl_mem), &rig->buffer));
  OK(CL(clSetKernelArg)(kernel, 1, sizeof(cl_int), &(cl_int){10}));
  return kernel;
}

struct rig rig_on(cl_uint platform, cl_command_queue_properties properties) {
  struct rig rig = {0};
  cl_platform_id platforms[8] = {0};
  OK(CL(clGetPlatformIDs)(COUNT_OF(platforms), platforms, NULL));
  rig.platform = platforms[platform];
  OK(CL(clGetDeviceIDs)(rig.platform, CL_DEVICE_TYPE_ALL, 1, &rig.device, NULL));
  rig.context = CL(clCreateContext)(NULL, 1, &rig.device, NULL, NULL, NULL);
  rig.queue = new_queue(&rig, properties);
  rig.buffer = new_buffer(&rig, BUFFER_BYTES);
  rig.program = CL(clCreateProgramWithSource)(rig.context, 1, &source, NULL, NULL);
  OK(CL(clBuildProgram)(rig.program, 0, NULL, "-DRIG=1", NULL, NULL));
  rig.alpha = new_kernel(&rig, "alpha");
  rig.beta = new_kernel(&rig, "beta");
  return rig;
}

void rig_release(const struct rig *rig) {
  OK(CL(clReleaseKernel)(rig->alpha));
  OK(CL(clReleaseKernel)(rig->beta));
  OK(CL(clReleaseProgram)(rig->program));
  OK(CL(clReleaseMemObject)(rig->buffer));
  OK(CL(clReleaseCommandQueue)(rig->queue));
  OK(CL(clReleaseContext)(rig->context));
}

void launch(cl_command_queue queue, cl_kernel kernel, cl_event after, cl_event *event) {
  OK(CL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, after != NULL,
                                after ? &after : NULL, event));
}

cl_int status_of(cl_event event) {
  cl_int status = CL_QUEUED;
  OK(CL(clGetEventInfo)(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
  return status;
}
