"""Writes deadeye.h."""

import math

from model import COUNTED_ROLES, Api, Callback, Constant, Enum, Function, Object, Parameter, Struct
from text import NOTICE, doc_comment, indented, with_default

PROLOGUE = f"""/* {NOTICE} */

/**
 * @file
 * Deadeye's C API.
 *
 * - Start every struct that has a `_default` function from it, and zero the rest. Leave `reserved` and `unused` as they
 *   are: later versions take new fields from them, so that sizes never change.
 * - Where a struct or a function of 1.0 outgrew its form, one with `_ex` has all that there is now. Both keep working.
 * - A field `x` that has a `has_x` is optional. A count that is too large for what it counts is taken as the largest.
 * - Arrays come with their length; one that is empty may be null.
 * - Results go to `out_` pointers. A null pointer gives DEADEYE_STATUS_NULL_POINTER, unless it is said to be allowed.
 * - A function with a `_capacity` and an `out_count` gives DEADEYE_STATUS_FULL when the array is too short, and has
 *   then changed nothing. The count is then the capacity to try again with.
 * - A callback that changes the object which is asking it gets DEADEYE_STATUS_BUSY. `on_ruling` is free to.
 * - For 2D, leave z at 0, and set `flat` where it is offered.
 */
#ifndef DEADEYE_H
#define DEADEYE_H

#include <stddef.h>
#include <stdint.h>

#if defined(DEADEYE_EXPORTS) && defined(_WIN32)
#define DEADEYE_API __declspec(dllexport)
#elif defined(DEADEYE_EXPORTS)
#define DEADEYE_API __attribute__((visibility("default")))
#else
#define DEADEYE_API
#endif

/* Infinity, without <math.h>. */
#if defined(__GNUC__) || defined(__clang__)
#define DEADEYE_INFINITY __builtin_inf()
#else
#define DEADEYE_INFINITY (1e300 * 1e300)
#endif

#ifdef __cplusplus
extern "C" {{
#endif

typedef int32_t deadeye_bool;
"""
EPILOGUE = "#ifdef __cplusplus\n}\n#endif\n\n#endif\n"
LENGTH_NAMES = {"list": "count", "edit": "count", "objects": "count", "fill": "length", "collect": "capacity", "budget": "capacity"}


def c_type(name: str) -> str:
    if name in ("string", "const_void*"):
        return "const char*" if name == "string" else "const void*"
    return name if name in ("double", "float", "void", "void*") or name.endswith("_t") else f"deadeye_{name}"


def length_name(p: Parameter) -> str:
    return f"{p.name}_{LENGTH_NAMES[p.role]}"


def pointer_name(p: Parameter) -> str:
    return f"out_{p.name}" if p.role in ("out", "new") else p.name


def declared(p: Parameter) -> list[str]:
    """One parameter of the description, as the one to three of C."""
    const = "const " * (p.role in ("in", "list", "object", "objects"))
    stars = {"value": "", "new": "**", "objects": "* const*"}.get(p.role, "*")
    length = [f"size_t {length_name(p)}"] if p.is_array else []
    return [f"{const}{c_type(p.type)}{stars} {pointer_name(p)}", *length, *["size_t* out_count"] * (p.role in COUNTED_ROLES)]


def signature(f: Function) -> str:
    own = [f"{'const ' * (not f.changes)}deadeye_{f.owner}* self"] * f.has_self
    listed = own + [text for p in f.parameters for text in declared(p)]
    return f"DEADEYE_API {c_type(f.returns)} deadeye_{f.c_name}({', '.join(listed) or 'void'})"


def default_signature(s: Struct) -> str:
    return f"DEADEYE_API void deadeye_{s.c_name}_default(deadeye_{s.c_name}* out_value)"


def destroy_signature(o: Object) -> str:
    return f"DEADEYE_API void deadeye_{o.name}_destroy(deadeye_{o.name}* self)"


def constant(c: Constant) -> list[str]:
    real = "DEADEYE_INFINITY" if c.value == math.inf else repr(c.value)
    whole = "" if c.type == "double" else f"{int(c.value):#X}U".replace("0X", "0x") if c.value > 1e9 else f"{int(c.value)}U"
    return [*doc_comment(c.doc), f"#define DEADEYE_{c.name.upper()} {whole or real}"]


def enum(e: Enum) -> list[str]:
    lines = []
    for number, (value, doc) in enumerate(e.values.items()):
        lines += [*doc_comment(doc, 4), f"DEADEYE_{e.name.upper()}_{value.upper()} = {number}" + "," * (number + 1 < len(e.values))]
    return [*doc_comment(e.doc), f"typedef int32_t deadeye_{e.name};", "enum {", *indented(lines), "};", ""]


def callback_parameters(c: Callback) -> str:
    return ", ".join([*(text for p in c.parameters for text in declared(p)), "void* user"])


def callback(c: Callback) -> list[str]:
    listed = callback_parameters(c)
    return [*doc_comment(c.doc), f"typedef {c_type(c.returns)} (*deadeye_{c.name}_fn)({listed});", ""]


def struct(api: Api, s: Struct) -> list[str]:
    docs = {field.name: with_default(api, s, field) for field in s.fields}
    lines, unused = [], 0
    for member in s.members:
        unused += member.name == "unused"
        name = f"unused{unused}" if member.name == "unused" else member.name
        lines += doc_comment(docs.get(member.name, member.doc), 4)
        lines.append(f"{c_type(member.type)} {name}{f'[{member.length}]' * bool(member.length)};")
    doc = s.doc if s.is_current else f"The fields of deadeye_{s.name}_ex that version 1.0 had."
    default = [f"{default_signature(s)};"] * s.has_default
    return [*doc_comment(doc), f"typedef struct deadeye_{s.c_name} {{", *indented(lines), f"}} deadeye_{s.c_name};", *default, ""]


def function(f: Function) -> list[str]:
    nullable = [f"`{p.name}` may be null." for p in f.parameters if p.is_nullable and not p.is_array]
    doc = " ".join([f.doc, *nullable]) if f.is_current else f"As deadeye_{f.c_name}_ex, with what version 1.0 had."
    return [*doc_comment(doc), f"{signature(f)};"]


def generate(api: Api) -> str:
    lines = [PROLOGUE, *(line for c in api.constants for line in constant(c)), ""]
    lines += [line for e in api.enums.values() for line in enum(e)]
    waiting = dict(api.callbacks)
    for s in api.structs.values():
        for field in s.fields:
            lines += callback(waiting.pop(field.type)) if field.type in waiting else []
        lines += struct(api, s)
    for o in api.objects.values():
        lines += [*doc_comment(o.doc), f"typedef struct deadeye_{o.name} deadeye_{o.name};"]
    for owner in [None, *api.objects.values()]:
        lines += ["", f"/* ---- {f'deadeye_{owner.name}' if owner else 'Functions that need no object'} */", ""]
        lines += [line for f in api.functions if f.owner == (owner and owner.name) for line in function(f)]
        lines += ["/** Null is allowed. */", f"{destroy_signature(owner)};"] if owner else []
    return "\n".join([*lines, "", EPILOGUE])
