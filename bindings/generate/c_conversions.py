"""Writes the C++ that copies each C struct to and from its twin, field by field and by name."""

from headers import CppRecord
from model import Api, Field, Struct
from text import NOTICE


def count_of(field: Field) -> str:
    return f"c.{field.name}_count"


def inwards(field: Field) -> list[str]:
    c, p = f"c.{field.name}", f"p.{field.cpp}" if field.cpp else "p"
    if field.form == "optional":
        return [f"if (c.has_{field.name}) carry_in({c}, {p}.emplace());"]
    if field.form == "span":
        return [f"refer_to({c}, {count_of(field)}, {p});"]
    if field.form == "array":
        counted = [f"p.{field.cpp_count} = {count_of(field)};"] if field.cpp_count else []
        return [f"for (std::size_t i = 0; i < {field.length}; ++i) carry_in({c}[i], {p}[i]);", *counted]
    return [f"// What `{field.name}` points to is for the caller to keep."] if field.form == "pointer" else [f"carry_in({c}, {p});"]


def outwards(api: Api, field: Field) -> list[str]:
    c, p = f"c.{field.name}", f"p.{field.cpp}" if field.cpp else "p"
    if field.form == "optional":
        return [f"c.has_{field.name} = {p}.has_value();", f"if ({p}) carry_out(*{p}, {c});"]
    if field.form == "pointer":
        return [f"c.has_{field.name} = {p} != nullptr;", f"carry_out({p} ? *{p} : {api.structs[field.type].cpp[0]}{{}}, {c});"]
    if field.form == "plain":
        return [f"carry_out({p}, {c});"]
    if not field.has_count:
        return [f"for (std::size_t i = 0; i < {field.length}; ++i) carry_out({p}[i], {c}[i]);"]
    used = f"p.{field.cpp_count}" if field.cpp_count else f"{p}.size()"
    return [f"carry_out({used}, {count_of(field)});", f"for (std::size_t i = 0; i < {count_of(field)}; ++i) carry_out({p}[i], {c}[i]);"]


def flattening(api: Api, field: Field) -> list[str]:
    is_nested = field.type != "vec3" and api.needs_flattening(field.type)
    if field.form not in ("plain", "optional") or not field.cpp or not (field.flattening or is_nested):
        return []
    function = "flatten_axis" if field.flattening == "axis" else "flatten"
    return [f"if (p.{field.cpp}) {function}(*p.{field.cpp});" if field.form == "optional" else f"{function}(p.{field.cpp});"]


def conversions(api: Api, s: Struct) -> list[str]:
    fields, c_name = [field for field in s.fields if field.cpp is not None], f"deadeye_{s.c_name}"
    lines = [f"template <> struct TwinOf<{c_name}> {{ using Type = {s.cpp[0]}; }};"]
    if s.is_plain:
        alike = [f"sizeof({c_name}) == sizeof({s.cpp[0]})"]
        alike += [f"offsetof({c_name}, {field.name}) == offsetof({s.cpp[0]}, {field.cpp})" for field in fields[1:]]
        lines.append(f"static_assert({' && '.join(alike)});")
    for cpp in s.cpp:
        lines += [f"inline void carry_in(const {c_name}& c, {cpp}& p) {{", *(line for f in fields for line in inwards(f)), "}"]
        lines += [f"inline void carry_out(const {cpp}& p, {c_name}& c) {{", *(line for f in fields for line in outwards(api, f)), "}"]
        if s.is_current and (steps := [line for field in fields for line in flattening(api, field)]):
            lines += [f"inline void flatten({cpp}& p) {{", *steps, "}"]
    return [*lines, ""]


def generate(api: Api) -> str:
    lines = [f"// {NOTICE}", "", "#pragma once", "", '#include "c_api/carry.hpp"', "", "namespace deadeye::c {", ""]
    lines += [line for s in api.structs.values() if s.cpp for line in conversions(api, s)]
    return "\n".join([*lines, "}  // namespace deadeye::c", ""])


def generate_widening(record: CppRecord) -> str:
    """The core's own conversion of a projectile type from 2D, so that a new field cannot be left out of it."""

    def widened(name: str) -> str:
        wide, flat = record.fields[name].type, record.flat_fields[name].type
        return f"type.{name}" if wide == flat else f"{{0, 0, type.{name}}}" if flat == "double" else f"widen(type.{name})"

    return f"""// {NOTICE}

#pragma once

#include "deadeye/projectile_type.hpp"
#include "motion/dynamics.hpp"

namespace deadeye::detail {{

inline ProjectileType widen_type(const ProjectileType& type) {{ return type; }}

inline ProjectileType widen_type(const ProjectileType2& type) {{
    return {{{", ".join(f".{name} = {widened(name)}" for name in record.fields)}}};
}}

}}  // namespace deadeye::detail
"""
