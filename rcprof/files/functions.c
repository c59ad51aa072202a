#include "rcprof/files/functions.h"

#include "base/files.h"
#include "base/macros.h"

#include <string.h>

enum { UNKNOWN_OPENCL = 146, UNKNOWN_HSA = -1 };

/* In the order of their numbers, and without the prefix. A dash holds a number's place. */
static const char *const opencl_functions[] = {
    "GetPlatformIDs GetPlatformInfo GetDeviceIDs GetDeviceInfo CreateContext ",
    "CreateContextFromType RetainContext ReleaseContext GetContextInfo CreateCommandQueue ",
    "RetainCommandQueue ReleaseCommandQueue GetCommandQueueInfo CreateBuffer CreateSubBuffer ",
    "CreateImage2D CreateImage3D RetainMemObject ReleaseMemObject GetSupportedImageFormats ",
    "GetMemObjectInfo GetImageInfo SetMemObjectDestructorCallback CreateSampler RetainSampler ",
    "ReleaseSampler GetSamplerInfo CreateProgramWithSource CreateProgramWithBinary RetainProgram ",
    "ReleaseProgram BuildProgram UnloadCompiler GetProgramInfo GetProgramBuildInfo CreateKernel ",
    "CreateKernelsInProgram RetainKernel ReleaseKernel SetKernelArg GetKernelInfo ",
    "GetKernelWorkGroupInfo WaitForEvents GetEventInfo CreateUserEvent RetainEvent ReleaseEvent ",
    "SetUserEventStatus SetEventCallback GetEventProfilingInfo Flush Finish EnqueueReadBuffer ",
    "EnqueueReadBufferRect EnqueueWriteBuffer EnqueueWriteBufferRect EnqueueCopyBuffer ",
    "EnqueueCopyBufferRect EnqueueReadImage EnqueueWriteImage EnqueueCopyImage ",
    "EnqueueCopyImageToBuffer EnqueueCopyBufferToImage EnqueueMapBuffer EnqueueMapImage ",
    "EnqueueUnmapMemObject EnqueueNDRangeKernel EnqueueTask EnqueueNativeKernel ",
    "EnqueueAcquireD3D10ObjectsKHR EnqueueReleaseD3D10ObjectsKHR EnqueueAcquireGLObjects ",
    "EnqueueReleaseGLObjects EnqueueMarker EnqueueWaitForEvents EnqueueBarrier CreateFromGLBuffer ",
    "CreateFromGLTexture2D CreateFromGLTexture3D CreateFromGLRenderbuffer GetGLObjectInfo ",
    "GetGLTextureInfo CreateEventFromGLsyncKHR GetGLContextInfoKHR CreateSubDevicesEXT ",
    "RetainDeviceEXT ReleaseDeviceEXT GetDeviceIDsFromD3D10KHR CreateFromD3D10BufferKHR ",
    "CreateFromD3D10Texture2DKHR CreateFromD3D10Texture3DKHR SetCommandQueueProperty ",
    "CreateSubDevices RetainDevice ReleaseDevice CreateImage CreateProgramWithBuiltInKernels ",
    "CompileProgram LinkProgram UnloadPlatformCompiler GetKernelArgInfo EnqueueFillBuffer ",
    "EnqueueFillImage EnqueueMigrateMemObjects EnqueueMarkerWithWaitList ",
    "EnqueueBarrierWithWaitList GetExtensionFunctionAddressForPlatform CreateFromGLTexture ",
    "GetExtensionFunctionAddress CreateCommandQueueWithProperties CreatePipe GetPipeInfo SVMAlloc ",
    "SVMFree EnqueueSVMFree EnqueueSVMMemcpy EnqueueSVMMemFill EnqueueSVMMap EnqueueSVMUnmap ",
    "CreateSamplerWithProperties SetKernelArgSVMPointer SetKernelExecInfo SVMAllocAMD SVMFreeAMD ",
    "EnqueueSVMFreeAMD EnqueueSVMMemcpyAMD EnqueueSVMMemFillAMD EnqueueSVMMapAMD ",
    "EnqueueSVMUnmapAMD SetKernelArgSVMPointerAMD SetKernelExecInfoAMD CreateSsgFileObjectAMD ",
    "GetSsgFileObjectInfoAMD RetainSsgFileObjectAMD ReleaseSsgFileObjectAMD EnqueueReadSsgFileAMD ",
    "EnqueueWriteSsgFileAMD CloneKernel CreateProgramWithIL EnqueueSVMMigrateMem ",
    "GetDeviceAndHostTimer GetHostTimer GetKernelSubGroupInfo SetDefaultDeviceCommandQueue ",
    "SetProgramReleaseCallback SetProgramSpecializationConstant ",
    NULL};

static const char *const hsa_functions[] = {
    "status_string init shut_down system_get_info system_extension_supported ",
    "system_get_extension_table agent_get_info iterate_agents agent_get_exception_policies ",
    "agent_extension_supported signal_create signal_destroy signal_load_scacquire ",
    "signal_load_relaxed signal_store_relaxed signal_store_screlease signal_exchange_scacq_screl ",
    "signal_exchange_scacquire signal_exchange_relaxed signal_exchange_screlease ",
    "signal_cas_scacq_screl signal_cas_scacquire signal_cas_relaxed signal_cas_screlease ",
    "signal_add_scacq_screl signal_add_scacquire signal_add_relaxed signal_add_screlease ",
    "signal_subtract_scacq_screl signal_subtract_scacquire signal_subtract_relaxed ",
    "signal_subtract_screlease signal_and_scacq_screl signal_and_scacquire signal_and_relaxed ",
    "signal_and_screlease signal_or_scacq_screl signal_or_scacquire signal_or_relaxed ",
    "signal_or_screlease signal_xor_scacq_screl signal_xor_scacquire signal_xor_relaxed ",
    "signal_xor_screlease signal_wait_scacquire signal_wait_relaxed queue_create ",
    "soft_queue_create queue_destroy queue_inactivate queue_load_read_index_scacquire ",
    "queue_load_read_index_relaxed queue_load_write_index_scacquire ",
    "queue_load_write_index_relaxed queue_store_write_index_relaxed ",
    "queue_store_write_index_screlease queue_cas_write_index_scacq_screl ",
    "queue_cas_write_index_scacquire queue_cas_write_index_relaxed ",
    "queue_cas_write_index_screlease queue_add_write_index_scacq_screl ",
    "queue_add_write_index_scacquire queue_add_write_index_relaxed ",
    "queue_add_write_index_screlease queue_store_read_index_relaxed ",
    "queue_store_read_index_screlease region_get_info agent_iterate_regions memory_allocate ",
    "memory_free memory_copy memory_assign_agent memory_register memory_deregister isa_from_name ",
    "isa_get_info isa_compatible code_object_serialize code_object_deserialize ",
    "code_object_destroy code_object_get_info code_object_get_symbol code_symbol_get_info ",
    "code_object_iterate_symbols executable_create executable_destroy executable_load_code_object ",
    "executable_freeze executable_get_info executable_global_variable_define ",
    "executable_agent_global_variable_define executable_readonly_variable_define ",
    "executable_validate executable_get_symbol executable_symbol_get_info ",
    "executable_iterate_symbols ext_program_create ext_program_destroy ext_program_add_module ",
    "ext_program_iterate_modules ext_program_get_info ext_program_finalize ",
    "ext_image_get_capability ext_image_data_get_info ext_image_create ext_image_destroy ",
    "ext_image_copy ext_image_import ext_image_export ext_image_clear ext_sampler_create ",
    "ext_sampler_destroy amd_coherency_get_type amd_coherency_set_type ",
    "amd_profiling_set_profiler_enabled amd_profiling_async_copy_enable ",
    "amd_profiling_get_dispatch_time amd_profiling_get_async_copy_time ",
    "amd_profiling_convert_tick_to_system_domain amd_signal_async_handler amd_async_function ",
    "amd_signal_wait_any amd_image_get_info_max_dim amd_queue_cu_set_mask ",
    "amd_memory_pool_get_info amd_agent_iterate_memory_pools amd_memory_pool_allocate ",
    "amd_memory_pool_free amd_memory_async_copy amd_agent_memory_pool_get_info ",
    "amd_agents_allow_access amd_memory_pool_can_migrate amd_memory_migrate amd_memory_lock ",
    "amd_memory_unlock amd_memory_fill amd_interop_map_buffer amd_interop_unmap_buffer ",
    "amd_image_create extension_get_name system_major_extension_supported ",
    "system_get_major_extension_table cache_get_info agent_iterate_caches ",
    "agent_major_extension_supported signal_silent_store_relaxed signal_silent_store_screlease ",
    "signal_group_create signal_group_destroy signal_group_wait_any_scacquire ",
    "signal_group_wait_any_relaxed agent_iterate_isas isa_get_info_alt isa_get_exception_policies ",
    "isa_get_round_method wavefront_get_info isa_iterate_wavefronts ",
    "code_object_reader_create_from_file code_object_reader_create_from_memory ",
    "code_object_reader_destroy executable_create_alt executable_load_program_code_object ",
    "executable_load_agent_code_object executable_validate_alt executable_get_symbol_by_name ",
    "executable_iterate_agent_symbols executable_iterate_program_symbols ",
    "code_object_get_symbol_from_name amd_pointer_info amd_pointer_info_set_userdata ",
    "amd_ipc_memory_create amd_ipc_memory_attach amd_ipc_memory_detach ",
    "ext_image_get_capability_with_layout ext_image_data_get_info_with_layout ",
    "ext_image_create_with_layout amd_signal_create amd_ipc_signal_create amd_ipc_signal_attach ",
    "ven_amd_aqlprofile_validate_event ven_amd_aqlprofile_start ven_amd_aqlprofile_stop ",
    "ven_amd_aqlprofile_legacy_get_pm4 ven_amd_aqlprofile_get_info ",
    "ven_amd_aqlprofile_iterate_data ven_amd_aqlprofile_error_string ",
    "ven_amd_loader_query_segment_descriptors ven_amd_loader_query_host_address ",
    "ven_amd_loader_query_executable ven_amd_loader_executable_iterate_loaded_code_objects ",
    "ven_amd_loader_loaded_code_object_get_info - - amd_queue_set_priority ",
    "ven_amd_aqlprofile_version_major ven_amd_aqlprofile_version_minor ven_amd_aqlprofile_read ",
    "amd_memory_async_copy_rect ",
    NULL};

static const struct command_type command_types[] = {
    {"NDRangeKernel", "NDRANGE_KERNEL", 0x11f0, TAIL_KERNEL},
    {"Task", "TASK", 0x11f1, TAIL_KERNEL},
    {"NativeKernel", "NATIVE_KERNEL", 0x11f2, TAIL_KERNEL},
    {"ReadBuffer", "READ_BUFFER", 0x11f3, TAIL_TRANSFER},
    {"WriteBuffer", "WRITE_BUFFER", 0x11f4, TAIL_TRANSFER},
    {"CopyBuffer", "COPY_BUFFER", 0x11f5, TAIL_TRANSFER},
    {"ReadImage", "READ_IMAGE", 0x11f6, TAIL_TRANSFER},
    {"WriteImage", "WRITE_IMAGE", 0x11f7, TAIL_TRANSFER},
    {"CopyImage", "COPY_IMAGE", 0x11f8, TAIL_TRANSFER},
    {"CopyImageToBuffer", "COPY_IMAGE_TO_BUFFER", 0x11f9, TAIL_TRANSFER},
    {"CopyBufferToImage", "COPY_BUFFER_TO_IMAGE", 0x11fa, TAIL_TRANSFER},
    {"MapBuffer", "MAP_BUFFER", 0x11fb, TAIL_TRANSFER},
    {"MapImage", "MAP_IMAGE", 0x11fc, TAIL_TRANSFER},
    {"UnmapMemObject", "UNMAP_MEM_OBJECT", 0x11fd, TAIL_NONE},
    {"Marker", "MARKER", 0x11fe, TAIL_NONE},
    {"MarkerWithWaitList", "MARKER", 0x11fe, TAIL_NONE},
    {"AcquireGLObjects", "ACQUIRE_GL_OBJECTS", 0x11ff, TAIL_NONE},
    {"ReleaseGLObjects", "RELEASE_GL_OBJECTS", 0x1200, TAIL_NONE},
    {"ReadBufferRect", "READ_BUFFER_RECT", 0x1201, TAIL_TRANSFER},
    {"WriteBufferRect", "WRITE_BUFFER_RECT", 0x1202, TAIL_TRANSFER},
    {"CopyBufferRect", "COPY_BUFFER_RECT", 0x1203, TAIL_TRANSFER},
    {"BarrierWithWaitList", "BARRIER", 0x1205, TAIL_NONE},
    {"MigrateMemObjects", "MIGRATE_MEM_OBJECTS", 0x1206, TAIL_NONE},
    {"FillBuffer", "FILL_BUFFER", 0x1207, TAIL_DATA},
    {"FillImage", "FILL_IMAGE", 0x1208, TAIL_DATA},
    {"SVMFree", "SVM_FREE", 0x1209, TAIL_NONE},
    {"SVMMemcpy", "SVM_MEMCPY", 0x120a, TAIL_DATA},
    {"SVMMemFill", "SVM_MEMFILL", 0x120b, TAIL_NONE},
    {"SVMMap", "SVM_MAP", 0x120c, TAIL_NONE},
    {"SVMUnmap", "SVM_UNMAP", 0x120d, TAIL_DATA},
    {"SVMMigrateMem", "SVM_MIGRATE_MEM", 0x120e, TAIL_NONE},
};

/* -1 if it is not there. */
static int place_in(const char *const *lines, const char *prefix, const char *name) {
  if (strncasecmp(name, prefix, strlen(prefix)) != 0)
    return -1;
  name += strlen(prefix);
  size_t length = strlen(name);
  for (int place = 0; *lines; lines++)
    for (const char *at = *lines; *at; place++, at = strchr(at, ' ') + 1)
      if (strncasecmp(at, name, length) == 0 && at[length] == ' ')
        return place;
  return -1;
}

static int known_number(const char *name) {
  int number = place_in(opencl_functions, "cl", name);
  return number >= 0 ? number : place_in(hsa_functions, "hsa_", name);
}

bool rcprof_knows_function(const char *name) {
  return known_number(name) >= 0;
}

int rcprof_function_number(const char *name) {
  int number = known_number(name);
  return number >= 0 ? number : starts_with(name, "cl") ? UNKNOWN_OPENCL : UNKNOWN_HSA;
}

const struct command_type *command_type_of(const char *function) {
  static const char prefix[] = "clEnqueue";
  for (size_t at = 0; starts_with(function, prefix) && at < COUNT_OF(command_types); at++)
    if (strcmp(function + strlen(prefix), command_types[at].function) == 0)
      return &command_types[at];
  return NULL;
}

const struct command_type *command_type_numbered(unsigned long number) {
  for (size_t at = 0; at < COUNT_OF(command_types); at++)
    if (command_types[at].number == number)
      return &command_types[at];
  return NULL;
}
