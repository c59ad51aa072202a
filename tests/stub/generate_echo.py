"""Writes a driver and a caller for every OpenCL function, from the system's headers alone.

The caller passes distinct arguments and prints them. The driver prints what reaches it, and returns
a status chosen by the caller. Usage: generate_echo.py COMPILER INCLUDE_DIRECTORY OUTPUT_DIRECTORY
"""

import re
import subprocess
import sys
from pathlib import Path

PRELUDE = '#include "tests/stub/echo.h"\n'
EXTENSIONS = re.compile(
    r"CommandBuffer|clCommand(?!SVM)|Mem(Alloc|Free|Block|Pointer|cpy|Fill|Advise|set)\w*INTEL|MigrateMemINTEL"
    r"|Enqueue\w+(KHR|ARM|IMG|INTEL)$|(Create|Retain|Release)Semaphore|SemaphoreInfo|SVM(Alloc|Free)\w+"
)
LOADER_ONLY = {"clGetPlatformIDs", "clGetExtensionFunctionAddress", "clUnloadCompiler"}
HANDLE = re.compile(
    r"cl_(platform_id|device_id|context|command_queue|mem|program|kernel|event|sampler|command_buffer_khr|semaphore_khr|GLsync)|CLegl\w+"
)


def split_parameters(text):
    parts = re.split(r",(?![^()]*\))", " ".join(text.split()))
    return [] if parts == ["void"] else [part.strip() for part in parts]


def name_of(parameter):
    pointer_to_function = re.search(r"\(\s*\*\s*(\w+)\)", parameter)
    return pointer_to_function[1] if pointer_to_function else re.findall(r"\w+", parameter)[-1]


def read_functions(compiler, include):
    source = "#define CL_TARGET_OPENCL_VERSION 300\n#define CL_ENABLE_BETA_EXTENSIONS\n#include <CL/cl_icd.h>\n"
    command = [compiler, "-E", "-P", "-I", include, "-"]
    text = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout
    text = text.replace("__attribute__((deprecated))", "")
    table = re.search(r"struct _cl_icd_dispatch \{(.*?)\} cl_icd_dispatch", text, re.DOTALL)[1]
    slots = set(re.findall(r"(cl[A-Z]\w+);", table))
    for result, name, parameters in re.findall(
        r"extern\s+([\w\s*]+?)\b(cl[A-Z]\w+)\s*\(([^;]*)\)\s*;", text
    ):
        if name in slots or EXTENSIONS.search(name):
            yield result.strip(), name, split_parameters(parameters), name in slots


def driver_function(result, name, parameters):
    names = [name_of(each) for each in parameters]
    values = ", ".join(f"(uintptr_t){each}" for each in names if each != "errcode_ret")
    lines = [f'cl_int status = echo("{name}", (uintptr_t[]){{{values}}}, {values.count(",") + 1});']
    if "errcode_ret" in names:
        lines.append("if (errcode_ret) *errcode_ret = status;")
    if (
        "cl_event" in parameters[-1] + parameters[-2 % len(parameters)]
        and "Enqueue" in name
        and "event" in names
    ):
        lines.append("if (event && !status) *event = echo_result();")
    returned = {"cl_int": "return status;", "void": "(void)status;"}
    lines.append(returned.get(result, "return status ? NULL : echo_result();"))
    return f"static {result} echo_{name}({', '.join(parameters)}) {{ {' '.join(lines)} }}\n"


def argument(function, position, parameter):
    name = name_of(parameter)
    if name == "errcode_ret":
        return "status_out"
    if "(" in parameter:
        return f"({parameter.replace(name, '', 1)})never_called"
    if "properties" in name and "*" in parameter and "Context" in function:
        return "context_properties"
    if name == "lengths":
        return f"piece_lengths({position})"
    if "*" in parameter:
        return f"array({position})"
    if "cl_platform_id" in parameter:
        return "platform"
    return f"object({position})" if HANDLE.fullmatch(parameter.split()[0]) else str(position + 1)


def caller_function(result, name, parameters, in_table):
    arguments = ", ".join(argument(name, at, each) for at, each in enumerate(parameters))
    function = name if in_table else f'((__typeof__(&{name}))fetch("{name}"))'
    call = f"{function}({arguments})"
    shown = f"({call}, 0)" if result == "void" else call
    return f'  begin("{name}"); end((intptr_t){shown});\n'


def main(compiler, include, directory):
    functions = list(read_functions(compiler, include))
    served = [each for each in functions if each[1] not in LOADER_ONLY]
    revised = any(
        name == "clCommandCopyBufferKHR" and "properties" in str(rest)
        for _, name, *rest in functions
    )
    driver = PRELUDE + "".join(driver_function(*each[:3]) for each in served)
    driver += "const cl_icd_dispatch echo_table = {\n"
    driver += (
        "".join(f"  .{name} = echo_{name},\n" for _, name, _, in_table in served if in_table)
        + "};\n"
    )
    driver += "const struct echo_extension echo_extensions[] = {\n"
    driver += "".join(
        f'  {{"{name}", (any_function)echo_{name}}},\n'
        for _, name, _, in_table in served
        if not in_table
    )
    driver += f"  {{0}}}};\nconst cl_version echo_command_buffer_version = CL_MAKE_VERSION(0, 9, {5 * revised});\n"
    caller = PRELUDE + "void call_everything(cl_platform_id platform, cl_int *status_out) {\n"
    caller += "  const cl_context_properties context_properties[] = {CL_CONTEXT_PLATFORM, (intptr_t)platform, 0};\n"
    caller += "".join(caller_function(*each) for each in functions) + "}\n"
    Path(directory, "echo_functions.c").write_text(driver)
    Path(directory, "echo_calls.c").write_text(caller)


if __name__ == "__main__":
    main(*sys.argv[1:])
