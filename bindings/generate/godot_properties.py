"""The Godot add-on's enums, and the properties that are fields of the core's structs, with their ranges and help."""

import json
import math
import re
from typing import Any

from description import load
from model import Api, Field, Struct, pascal
from text import NOTICE

Spec = dict[str, Any]


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def as_bbcode(doc: str, members: dict[str, str]) -> str:
    """`members` gives Godot's names for the fields that are properties of the same class."""
    return re.sub(r"`([^`]+)`", lambda m: f"[member {members[m[1]]}]" if m[1] in members else f"[code]{m[1]}[/code]", doc)


def enum_table(api: Api, name: str, spec: Spec) -> list[str]:
    enum = api.enums[name]
    owner, godot_name, prefix = spec["enum"][name]
    values = []
    for value, header_doc in enum.values.items():
        doc = as_bbcode(spec["enum_doc"].get(f"{name}.{value}", header_doc), {})
        values.append(f'{{"{prefix}_{value.upper()}", "{value.replace("_", " ").title()}", {quoted(doc)}}},')
    table = [f'static const EnumInfo info{{"{owner}", "{godot_name}", {{', *values, "}};"]
    return ["template <>", f"inline const EnumInfo& enum_info<{enum.cpp}>() {{", *table, "return info;", "}", ""]


def groups_of(struct: Struct, spec: Spec) -> dict[str, dict[str, Spec]]:
    """The groups as godot.toml has them, with the fields that it does not name at the end."""
    groups = {
        title: {name: {"range": entry} if isinstance(entry, str) else entry for name, entry in entries.items()}
        for title, entries in spec["group"].items()
    }
    named = {name for entries in groups.values() for name in entries} | set(spec["by_hand"])
    if unknown := named - {field.name for field in struct.fields}:
        raise ValueError(f"godot.toml names fields that {struct.name} does not have: {', '.join(sorted(unknown))}")
    last = list(groups.values())[-1]
    last |= {field.name: {} for field in struct.fields if field.name not in named and field.cpp}
    return groups


def property_call(struct: Struct, field: Field, entry: Spec, members: dict[str, str]) -> str:
    is_limit = struct.defaults.get((field.name,)) == math.inf
    doc = as_bbcode(entry.get("doc", field.doc), members) + " With 0 there is no limit." * is_limit
    hint = "hint::plain"
    if "range" in entry:
        hint = f"hint::range({quoted(entry['range'])})"
    elif "layers" in entry:
        hint = "hint::layers<typename T::Dimensions>()"
    reference = f"[fields](T& self) -> auto& {{ return std::invoke(fields, self).{field.cpp}; }}"
    return f'to.{"limit" if is_limit else "property"}("{members[field.name]}", {reference}, {hint}, {quoted(doc)});'


def property_adder(api: Api, name: str, spec: Spec) -> list[str]:
    (struct,) = [s for s in api.structs.values() if pascal(name) in s.cpp and s.is_current]
    fields = {field.name: field for field in struct.fields}
    groups = groups_of(struct, spec)
    members = {key: entry.get("name", key) for entries in groups.values() for key, entry in entries.items()}
    lines = [f"/// `fields` gives the {struct.cpp[0]} of a T.", "template <class T, class Fields>"]
    lines.append(f"void add_{name}_properties(Class<T>& to, Fields fields) {{")
    for title, entries in groups.items():
        lines.append(f'to.group("{title}");')
        lines += [property_call(struct, fields[key], entry, members) for key, entry in entries.items()]
    return [*lines, "}", ""]


def generate(api: Api) -> str:
    spec = load("godot.toml")
    lines = ["#pragma once", "", f"// {NOTICE}", "", "#include <deadeye/deadeye.hpp>", "", '#include "engine/class.hpp"', ""]
    lines += ["namespace deadeye::godot {", ""]
    for name in spec["enum"]:
        lines += enum_table(api, name, spec)
    for name, struct_spec in spec["struct"].items():
        lines += property_adder(api, name, struct_spec)
    return "\n".join([*lines, "}  // namespace deadeye::godot", ""])
