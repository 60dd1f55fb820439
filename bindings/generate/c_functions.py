"""Writes the C functions. Each checks its pointers, converts its arguments, makes one C++ call and hands back the result."""

import re

from c_header import c_type, default_signature, destroy_signature, length_name, pointer_name, signature
from model import COUNTED_ROLES, Api, Function, Parameter
from text import NOTICE

ADAPTERS = ["aiming", "basics", "batches", "messages", "shooting", "tracking", "weapons", "worlds"]
WHEN_NULL = {"status": "return DEADEYE_STATUS_NULL_POINTER", "double": "return detail::not_a_number", "void": "return"}


def cpp_type(api: Api, name: str) -> str:
    return api.structs[name].cpp[0] if name in api.structs else api.enums[name].cpp if name in api.enums else name


def is_converted_in_place(api: Api, p: Parameter) -> bool:
    return p.role in COUNTED_ROLES and p.type in api.structs and not api.structs[p.type].is_plain


def array_argument(api: Api, p: Parameter) -> str:
    """A span of the C++ type where that is laid out alike, and otherwise of the C one."""
    if is_converted_in_place(api, p):
        return f"{p.name}_room.span()"
    if p.type in api.enums or p.type in api.structs and api.structs[p.type].is_plain:
        return f"same_layout<{'const ' * (p.role == 'list')}{cpp_type(api, p.type)}>({p.name}, {length_name(p)})"
    return f"std::span({p.name}, {length_name(p)})"


def argument(api: Api, f: Function, p: Parameter) -> str:
    """A parameter as C++ wants it."""
    if p.is_array:
        return array_argument(api, p)
    if p.role in ("object", "change"):
        return f"value_of(*{p.name})"
    if p.role == "inout":
        return f"InOut({p.name}).pointer()" if p.is_nullable else f"InOut({p.name}).value()"
    if p.role == "in":
        is_flattened = f.has_self and api.objects[str(f.owner)].may_be_flat and api.needs_flattening(p.type)
        return f"if_given({p.name})" if p.is_nullable else f"in({p.name}{', self->is_flat' * is_flattened})"
    return f"static_cast<{cpp_type(api, p.type)}>({p.name})" if p.type in api.enums else p.name + " != 0" * (p.type == "bool")


def absent_argument(api: Api, p: Parameter) -> str:
    """What a function of 1.0 passes for a parameter that came later."""
    if not p.is_array:
        return "nullptr"
    is_alike = p.type not in api.structs or api.structs[p.type].is_plain
    return f"std::span<{'const ' * (p.role == 'list')}{cpp_type(api, p.type) if is_alike else c_type(p.type)}>()"


def needed_pointers(f: Function) -> list[str]:
    needed = ["self"] * f.has_self
    for p in f.parameters:
        if p.is_array:
            needed += [f"Array{{{p.name}, {length_name(p)}}}", *["out_count"] * (p.role in COUNTED_ROLES)]
        elif not p.is_nullable and (p.role != "value" or p.type in ("string", "const_void*")):
            needed.append(pointer_name(p))
    return needed


def ending(api: Api, f: Function, call: str) -> list[str]:
    if f.returns != "status":
        is_converted = f.returns in api.enums or f.returns == "bool"
        return [f"return static_cast<{c_type(f.returns)}>({call});" if is_converted else f"{'return ' * (f.returns != 'void')}{call};"]
    if re.search(r"\bout_", call):
        return [f"return {call};"]
    for p in f.parameters:
        if is_converted_in_place(api, p):
            return [f"const InPlace {p.name}_room({p.name}, {length_name(p)});", f"return {p.name}_room.finish(out_count, {call});"]
        if p.role in COUNTED_ROLES:
            return [f"return give_count(out_count, {call});"]
        if p.role == "out":
            return [f"return give(out_{p.name}, {call});"]
    return [f"return code({call});"]


def function(api: Api, f: Function) -> list[str]:
    arguments = {p.name: argument(api, f, p) for p in f.parameters} | {"self": "value_of(*self)"}
    arguments |= {p.name: absent_argument(api, p) for p in f.left_out}
    call = re.sub(r"\{(\w+)\}", lambda name: arguments[name[1]], f.call)
    for p in f.left_out:
        call = re.sub(rf"\b{p.name}\b", "nullptr", call) if p.role == "object" else call
    needed = needed_pointers(f) if f.returns in WHEN_NULL else []
    check = [f"if (!all_given({', '.join(needed)})) {WHEN_NULL[f.returns]};"] if needed else []
    changed = [("self", f.owner)] * f.changes + [(p.name, p.type) for p in f.parameters if p.role == "change"]
    asking = [f"{name}->is_asking()" for name, kind in changed if api.objects[str(kind)].asks and f.returns == "status"]
    check += [f"if ({' || '.join(asking)}) return DEADEYE_STATUS_BUSY;"] * bool(asking)
    return [f"{signature(f)} {{", *check, *ending(api, f, call), "}", ""]


def generate(api: Api) -> str:
    lines = [f"// {NOTICE}", "", *(f'#include "c_api/{name}.hpp"' for name in ADAPTERS), "", "namespace deadeye::c {", 'extern "C" {', ""]
    for s in api.structs.values():
        lines += [f"{default_signature(s)} {{", f"if (out_value) put(out_value, {s.cpp[0]}{{}});", "}", ""] if s.has_default else []
    for o in api.objects.values():
        lines += [f"{destroy_signature(o)} {{ destroy(self); }}", ""]
    lines += [line for f in api.functions for line in function(api, f)]
    return "\n".join([*lines, '}  // extern "C"', "}  // namespace deadeye::c", ""])
