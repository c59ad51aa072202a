#!/usr/bin/env python3
"""Writes layer/generated/ from opencl.api. With --check, only says whether it is up to date.

An entry is a C prototype, then attributes indented by two spaces. Four spaces continue a line.
Upper-case parameters stand for the lists under [groups].

A parameter is recorded according to its type, or to a mark after its name:
  @sizes(N)     the first N (at most 3) sizes that it points to
  @list(N)      the first of N handles
  @bytes(N)     the first N (at most 8) bytes
  @properties   the first pairs of a zero-terminated list
  @enum         a named constant
Pointers are followed only if the call succeeded, or failed with a status listed under `readable`.

Attributes:
  creates, retains, releases   the kind of object
  traits     more of the GTAP_* traits in format/records.h
  per        `loader`, if no object of a driver decides where the call goes, so that loaders differ
  unless     a condition under which the call is the layer's own, and is only passed on
  status     an expression for the status, where the function has none of its own
  via        a function to call in place of the real one, which it gets as its first argument
  before     a statement to run before the call is timed
  entering   one to run just before the real function
  after      one to run if it succeeded
  always     one to run whatever it returned
  command    it enqueues a command: the kind, then fields of `struct opencl_command`
  queue      an expression for that command's queue, if there is no such parameter
  build      it builds this program
"""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
BANNER = "/* Generated from layer/opencl.api by layer/generate.py. Do not edit. */\n"
REVISED_PARAMETER = "revised_properties"

NUMBER_TYPES = {
    "cl_uint": "uint",
    "cl_ulong": "uint",
    "size_t": "uint",
    "cl_GLuint": "uint",
    "cl_int": "int",
    "cl_GLint": "int",
    "cl_GLenum": "hex",
    "cl_bitfield": "hex",
    "cl_bool": "bool",
    "cl_addressing_mode": "enum.constant",
    "cl_buffer_create_type": "enum.constant",
    "cl_filter_mode": "enum.constant",
    "cl_kernel_exec_info": "enum.constant",
    "cl_mem_object_type": "enum.constant",
    "cl_command_queue_properties": "flags.queue",
    "cl_device_type": "flags.device",
    "cl_map_flags": "flags.map",
    "cl_mem_flags": "flags.memory",
    "cl_svm_mem_flags": "flags.memory",
    "cl_mem_migration_flags": "flags.migration",
}
OUTPUT_TYPES = {
    "cl_uint *": "uint",
    "cl_ulong *": "uint",
    "size_t *": "uint",
    "cl_event *": "pointer",
}
BOOK_KEEPING = {"before", "entering", "via", "after", "always", "command", "build"}
OBJECT_ATTRIBUTES = ("creates", "retains", "releases")
OTHER_ATTRIBUTES = (
    "traits per unless status readable via before entering after always command queue build"
)


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    mark: str = ""
    count: str = ""


@dataclass(frozen=True)
class Recorded:
    """One parameter as the file holds it: its type there, and a C expression per field."""

    name: str
    type: str
    values: list[str]

    def description(self) -> str:
        width = f"*{len(self.values)}" if len(self.values) > 1 else ""
        return f"{self.name}:{self.type}{width}"


@dataclass
class Function:
    result: str
    name: str
    parameters: list[Parameter]
    is_extension: bool
    attributes: dict[str, str] = field(default_factory=dict)
    layout: str = "ANY"

    @property
    def symbol(self) -> str:
        return self.name + ("_early" if self.layout == "EARLY" else "")

    @property
    def has_slots(self) -> bool:
        """There are several real functions, and an entry point for each."""
        return self.is_extension or "per" in self.attributes

    def has(self, parameter: str) -> bool:
        return any(each.name == parameter for each in self.parameters)


def declare(c_type: str, name: str) -> str:
    return c_type + name if c_type.endswith("*") else f"{c_type} {name}"


def parse_parameters(text: str, groups: dict[str, str]) -> list[Parameter]:
    parameters = []
    for item in map(str.strip, text.split(",")):
        if item in groups:
            parameters += parse_parameters(groups[item], groups)
        elif match := re.fullmatch(r"(.*[ *])(\w+)(?: @(\w+)(?:\((\w+)\))?)?", item):
            parameters.append(Parameter(match[1].strip(), match[2], match[3] or "", match[4] or ""))
        elif item != "void":
            sys.exit(f"opencl.api: cannot read the parameter '{item}'")
    return parameters


def with_layouts(function: Function) -> list[Function]:
    if not function.has(REVISED_PARAMETER):
        return [function]
    early = [each for each in function.parameters if each.name != REVISED_PARAMETER]
    return [
        replace(function, parameters=early, layout="EARLY"),
        replace(function, layout="REVISED"),
    ]


def parse(text: str) -> list[Function]:
    lines = re.sub(r"\n {4}", " ", re.sub(r"(?m)^#.*", "", text)).splitlines()
    groups = dict(line.split(" = ", 1) for line in lines if re.match(r"[A-Z_]+ = ", line))
    known = (*OBJECT_ATTRIBUTES, *OTHER_ATTRIBUTES.split())
    functions: list[Function] = []
    section = ""
    for line in filter(None, lines):
        if line.startswith("["):
            section = line
        elif (match := re.fullmatch(r"  (\w+): (.*)", line)) and match[1] in known:
            functions[-1].attributes[match[1]] = match[2]
        elif match := re.fullmatch(r"(\w+ \*?)(cl\w+)\((.*)\)", line):
            parameters = parse_parameters(match[3], groups)
            functions.append(
                Function(match[1].strip(), match[2], parameters, section == "[extension]")
            )
        elif section != "[groups]":
            sys.exit(f"opencl.api: cannot read '{line}'")
    return [variant for function in functions for variant in with_layouts(function)]


def recorded(parameter: Parameter, function: Function) -> Recorded:
    name, count = parameter.name, parameter.count
    if parameter.mark in ("sizes", "list"):
        values = [f"item_of(readable, {name}, {count}, {at})" for at in range(3)]
        return Recorded(name, "uint" if parameter.mark == "sizes" else "pointer", values)
    if parameter.mark == "properties":
        return Recorded(name, "hex", [f"property_of(readable, {name}, {at})" for at in range(6)])
    if parameter.mark == "bytes":
        return Recorded(name, "hex", [f"bytes_of(readable, {name}, {count})"])
    if parameter.mark == "enum":
        return Recorded(name, "enum.constant", [name])
    if parameter.type == "const char *":
        return Recorded(name, "text", [f"readable ? {name} : NULL"])
    if parameter.type in OUTPUT_TYPES:
        is_new_event = name == "event" and "command" in function.attributes
        place = "enqueue_event_for_program(&enqueue)" if is_new_event else name
        value = f"bytes_of(status == CL_SUCCESS, {place}, sizeof({parameter.type[:-2]}))"
        return Recorded(name, OUTPUT_TYPES[parameter.type], [value])
    if NUMBER_TYPES.get(parameter.type) == "int":
        return Recorded(name, "int", [f"gtap_from_signed({name})"])
    if parameter.type in NUMBER_TYPES:
        return Recorded(name, NUMBER_TYPES[parameter.type], [name])
    return Recorded(name, "pointer", [f"(uintptr_t){name}"])


def all_recorded(function: Function) -> list[Recorded]:
    items = [recorded(each, function) for each in function.parameters if each.name != "errcode_ret"]
    if function.result not in ("cl_int", "void"):
        items.append(Recorded("return", "pointer", ["(uintptr_t)result"]))
    return items


def real_of(function: Function) -> str:
    return "real" if function.has_slots else f"driver.{function.name}"


def invocation(function: Function) -> list[str]:
    """Calls the real function. Leaves `status`, and `result` if there is one."""
    attributes = function.attributes
    lines = []
    substitutes = {}
    if "command" in attributes:
        lines.append("struct opencl_enqueue enqueue;")
        if function.has("wait_list"):
            lines.append("enqueue_begin(&enqueue, &call, wait_count, wait_list, event);")
        else:
            lines.append("enqueue_begin_without_list(&enqueue, &call, event);")
        substitutes["event"] = "enqueue.event"
    if "build" in attributes:
        lines.append("struct opencl_build build = build_begin(&call, options, notify, user_data);")
        substitutes |= {"notify": "build.notify", "user_data": "build.user_data"}
    if function.has("errcode_ret"):
        lines += [
            "cl_int own_status = CL_SUCCESS;",
            "if (!errcode_ret)",
            "  errcode_ret = &own_status;",
        ]
    lines += hook(attributes.get("entering"))

    arguments = [substitutes.get(each.name, each.name) for each in function.parameters]
    real = real_of(function)
    if "via" in attributes:
        real, arguments = attributes["via"], [real, *arguments]
    expression = f"{real}({', '.join(arguments)});"
    if function.result == "cl_int":
        return [*lines, f"cl_int status = {expression}"]
    if function.result != "void":
        expression = f"{declare(function.result, 'result')} = {expression}"
    status = (
        "*errcode_ret" if function.has("errcode_ret") else attributes.get("status", "CL_SUCCESS")
    )
    return [*lines, expression, f"cl_int status = {status};"]


def recording(function: Function) -> list[str]:
    values = [(False, "call_status(status)")]
    values += [
        (item.type == "text", value) for item in all_recorded(function) for value in item.values
    ]
    if any(is_text for is_text, _ in values):
        element, writer = "struct field", "call_record_fields"
        items = [f"{'text' if is_text else 'number'}_field({value})" for is_text, value in values]
    else:
        element, writer, items = "uint64_t", "call_record", [value for _, value in values]
    return [
        "if (call_end(&call)) {",
        f"  const {element} fields[] = {{",
        *(f"    {item}," for item in items),
        "  };",
        f"  {writer}(&call, fields, COUNT_OF(fields));",
        "}",
    ]


def hook(statement: str | None, condition: str = "") -> list[str]:
    if not statement:
        return []
    line = f"KEEPING_ERRNO({statement});"
    return [f"if ({condition})", f"  {line}"] if condition else [line]


def consequences(function: Function) -> list[str]:
    attributes = function.attributes
    lines = hook(attributes.get("after"), "status == CL_SUCCESS") + hook(attributes.get("always"))
    if "command" in attributes:
        kind, *details = attributes["command"].split(", .")
        details = [f"kind = {'GTAP_KIND_' if kind.isupper() else ''}{kind}", *details]
        details.append(f"queue = {attributes.get('queue', 'queue')}")
        if function.has("blocking"):
            details.append("blocking = blocking")
        command = f"&(struct opencl_command){{.{', .'.join(details)}}}"
        lines += hook(f"enqueue_succeeded(&enqueue, {command})", "status == CL_SUCCESS")
        lines.append("enqueue_end(&enqueue);")
        if function.has("blocking"):
            lines += hook("commands_collect_finished()", "status != CL_SUCCESS && blocking")
    if "build" in attributes:
        lines += hook(f"build_end(&build, &call, {attributes['build']}, status)")
    return lines


def waiting(function: Function, statement: str) -> list[str]:
    """The statement, for calls that wait for the device."""
    if function.has("blocking"):
        return ["if (blocking)", f"  {statement};"]
    return [f"{statement};"] if "waits" in function.attributes.get("traits", "") else []


def is_light(function: Function) -> bool:
    """It needs no book-keeping, so that recording it is most of what it costs."""
    return (
        function.result == "cl_int"
        and bool(function.parameters)
        and not function.has_slots
        and not function.attributes.keys() & BOOK_KEEPING
    )


def definition(function: Function, head: str, parameters: str, body: list[str]) -> str:
    lines = "".join(f"  {line}\n" for line in body)
    storage, name = head.rsplit(" ", 1)
    return f"{storage} {declare(function.result, f'{name}({parameters})')} {{\n{lines}}}\n"


def by_route(function: Function, declared: str, begin: str, rest: list[str]) -> str:
    """The choice is a function of its own, so that a paused call sets up no frame."""
    symbol = function.symbol
    names = ", ".join(each.name for each in function.parameters)
    choice = [
        f"enum call_route route = call_route(interest[FUNCTION_{symbol}]);",
        "if (route == ROUTE_PAUSED)",
        f"  return driver.{symbol}({names});",
        f"return route == ROUTE_PLAIN ? plain_{symbol}({names}) : general_{symbol}({names});",
    ]
    beginnings = {"plain": f"call_begin_plain(FUNCTION_{symbol})", "general": begin}
    text = definition(
        function, f"ALWAYS_INLINE trace_{symbol}", f"struct call call, {declared}", rest
    )
    for route, beginning in beginnings.items():
        body = [f"return trace_{symbol}({beginning}, {names});"]
        text += definition(function, f"NEVER_INLINE {route}_{symbol}", declared, body)
    return text + definition(function, f"static wrap_{symbol}", declared, choice)


def wrapper(function: Function) -> str:
    attributes, symbol = function.attributes, function.symbol
    ending = recording(function) + consequences(function) + waiting(function, "saving_leave_wait()")
    ending.append("idle_loaders_look_if_due(call.span.start);")
    if any("readable" in line for line in ending):
        statuses = ["CL_SUCCESS", *filter(None, attributes.get("readable", "").split(", "))]
        ending.insert(
            0, f"bool readable = {' || '.join(f'status == {each}' for each in statuses)};"
        )
    if function.result != "void":
        ending.append(f"return {'status' if function.result == 'cl_int' else 'result'};")
    begin = f"call_begin(FUNCTION_{symbol}, interest[FUNCTION_{symbol}])"
    rest = waiting(function, "saving_enter_wait(commands_any_unrecorded())")
    rest += [*invocation(function), *ending]
    declared = ", ".join(declare(each.type, each.name) for each in function.parameters) or "void"
    if is_light(function):
        return by_route(function, declared, begin, rest)
    signature = f"{declare(function.result, '(*real)')}({declared}), {declared}"
    names = ", ".join(each.name for each in function.parameters)
    body = [*hook(attributes.get("before")), f"struct call call = {begin};", *rest]
    if "unless" in attributes:
        body = [f"if ({attributes['unless']})", f"  return {real_of(function)}({names});", *body]
    text = definition(
        function, f"static wrap_{symbol}", signature if function.has_slots else declared, body
    )
    if function.has_slots:
        keyword = "" if function.result == "void" else "return"
        text += f"DEFINE_SLOTS({keyword}, {function.result}, {symbol}, ({declared}), {names});\n"
    return text


def table_row(function: Function) -> str:
    attributes = function.attributes
    traits = [key for key in OBJECT_ATTRIBUTES if key in attributes]
    kind = f'"{attributes[traits[0]]}"' if traits else "NULL"
    traits += attributes.get("traits", "").split()
    traits += [
        trait for key, trait in (("command", "enqueues"), ("build", "builds")) if key in attributes
    ]
    flags = " | ".join(f"GTAP_{trait.upper()}" for trait in traits) or "0"
    parameters = " ".join(item.description() for item in all_recorded(function))
    return f'  {{"{function.name}", "{parameters}", {flags}, {kind}}},\n'


def source(functions: list[Function]) -> str:
    numbers = "".join(f"  FUNCTION_{each.symbol},\n" for each in functions)
    slots = "".join(
        f"  .{each.name} = wrap_{each.name},\n" for each in functions if not each.has_slots
    )
    per_loader = "".join(
        f"  {{offsetof(cl_icd_dispatch, {each.name}), real_{each.name}, thunks_{each.name}}},\n"
        for each in functions
        if "per" in each.attributes
    )
    extensions = "".join(
        f'  {{"{each.name}", LAYOUT_{each.layout}, real_{each.symbol}, thunks_{each.symbol}}},\n'
        for each in functions
        if each.is_extension
    )
    parts = [
        BANNER + '#include "layer/wrappers.h"\n\n#include "layer/hooks.h"\n',
        f"enum {{\n{numbers}  FUNCTION_COUNT\n}};\n",
        "static uint8_t interest[FUNCTION_COUNT];\n",
        *map(wrapper, functions),
        f"static const struct api_function functions[] = {{\n{''.join(map(table_row, functions))}}};\n",
        f"static const cl_icd_dispatch dispatch = {{\n{slots}}};\n",
        f"static const struct extension extensions[] = {{\n{extensions}}};\n",
        f"static const struct loader_function per_loader[] = {{\n{per_loader}}};\n",
        "const struct wrappers wrappers = {functions, interest, FUNCTION_COUNT, &dispatch,\n"
        "  extensions, COUNT_OF(extensions), per_loader, COUNT_OF(per_loader)};\n",
    ]
    return "\n".join(parts)


def main() -> None:
    target = HERE / "generated" / "wrappers.c"
    text = source(parse((HERE / "opencl.api").read_text(encoding="utf-8")))
    if sys.argv[1:] != ["--check"]:
        target.write_text(text, encoding="utf-8")
    elif target.read_text(encoding="utf-8") != text:
        sys.exit(f"{target} is out of date: run {Path(__file__).name}")


if __name__ == "__main__":
    main()
