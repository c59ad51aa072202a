/* Different kernels under one name. */
#include "tests/programs/rig.h"

static const char *const sources[] = {"kernel void same(global int *out) { *out = VALUE; }",
                                      "kernel void same(global int *out) { *out += VALUE; }"};

static cl_program from_source(const struct rig *rig, size_t which) {
  const char *source = sources[which];
  return clCreateProgramWithSource(rig->context, 1, &source, NULL, NULL);
}

static cl_program built(cl_program program, const char *options) {
  OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
  return program;
}

static cl_program linked(const struct rig *rig, const char *options) {
  cl_program part = from_source(rig, 0);
  OK(clCompileProgram(part, 0, NULL, options, 0, NULL, NULL, NULL, NULL));
  cl_program program = clLinkProgram(rig->context, 0, NULL, NULL, 1, &part, NULL, NULL, NULL);
  OK(clReleaseProgram(part));
  return program;
}

static cl_program from_binary_of(const struct rig *rig, cl_program original) {
  size_t size = 0;
  OK(clGetProgramInfo(original, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  unsigned char *binary = malloc(size);
  OK(clGetProgramInfo(original, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
  cl_program program = clCreateProgramWithBinary(rig->context, 1, &rig->device, &size,
                                                 (const unsigned char **)&binary, NULL, NULL);
  free(binary);
  OK(clReleaseProgram(original));
  return built(program, NULL);
}

static void run_and_release(const struct rig *rig, cl_program program, int launches) {
  cl_kernel kernel = clCreateKernel(program, "same", NULL);
  OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &rig->buffer));
  for (int at = 0; at < launches; at++)
    launch(rig->queue, kernel, NULL, NULL);
  OK(clFinish(rig->queue));
  OK(clReleaseKernel(kernel));
  OK(clReleaseProgram(program));
}

/* The first variant is built twice, and launched 1 + 3 times. */
SCENARIO(variants_by_option) {
  struct rig rig = rig_on(0, 0);
  run_and_release(&rig, built(from_source(&rig, 0), "-w -D VALUE=1"), 1);
  run_and_release(&rig, built(from_source(&rig, 0), "-w -D VALUE=2"), 2);
  run_and_release(&rig, built(from_source(&rig, 0), "-w -D VALUE=1"), 3);
  rig_release(&rig);
}

/* One source twice, as PyOpenCL passes it on when its cache is empty. */
SCENARIO(randomly_ended_sources) {
  struct rig rig = rig_on(0, 0);
  for (int at = 0; at < 2; at++) {
    char text[200];
    snprintf(text, sizeof text,
             "kernel void same(global int *out) {}\n\n__constant int pyopencl_defeat_cache_%d = 0;",
             at);
    cl_program program =
        clCreateProgramWithSource(rig.context, 1, &(const char *){text}, NULL, NULL);
    run_and_release(&rig, built(program, NULL), 1);
  }
  rig_release(&rig);
}

SCENARIO(three_binaries) {
  struct rig rig = rig_on(0, 0);
  const char *options[] = {"-D VALUE=1", "-D VALUE=2", "-D VALUE=3"};
  for (size_t at = 0; at < COUNT_OF(options); at++)
    run_and_release(&rig, from_binary_of(&rig, built(from_source(&rig, 0), options[at])), 1);
  rig_release(&rig);
}

/* None of these pairs differs in the options of its last build. */
SCENARIO(variants_by_code) {
  struct rig rig = rig_on(0, 0);
  for (int at = 0; at < 2; at++) {
    const char *options = at ? "-w -D VALUE=2" : "-w -D VALUE=1";
    run_and_release(&rig, built(from_source(&rig, (size_t)at), "-w -D VALUE=1"), 1 + at);
    run_and_release(&rig, from_binary_of(&rig, built(from_source(&rig, 0), options)), 3 + at);
    run_and_release(&rig, linked(&rig, options), 5 + at);
  }
  rig_release(&rig);
}

/* One program is compiled three times, and the last header is like the first. */
SCENARIO(variants_by_header) {
  struct rig rig = rig_on(0, 0);
  const char *source = "#include \"value.h\"\nkernel void same(global int *out) { *out = VALUE; }";
  const char *texts[] = {"#define VALUE 1\n", "#define VALUE 2\n", "#define VALUE 1\n"};
  cl_program part = clCreateProgramWithSource(rig.context, 1, &source, NULL, NULL);
  for (int at = 0; at < 3; at++) {
    cl_program header = clCreateProgramWithSource(rig.context, 1, &texts[at], NULL, NULL);
    OK(clCompileProgram(part, 0, NULL, NULL, 1, &header, &(const char *){"value.h"}, NULL, NULL));
    OK(clReleaseProgram(header));
    run_and_release(&rig, clLinkProgram(rig.context, 0, NULL, NULL, 1, &part, NULL, NULL, NULL),
                    1 + at);
  }
  OK(clReleaseProgram(part));
  rig_release(&rig);
}

/* For the stand-in driver, which takes constants for any program. */
SCENARIO(variants_by_constant) {
  struct rig rig = rig_on(0, 0);
  for (int at = 0; at < 3; at++) {
    cl_program program = from_source(&rig, 0);
    OK(clSetProgramSpecializationConstant(program, 7, sizeof(cl_int), &(cl_int){at % 2}));
    run_and_release(&rig, built(program, NULL), 1 + at);
  }
  rig_release(&rig);
}
