"""Writes the enums and structs of Deadeye.Gameplay. Each struct is laid out as in C, and can be serialised by Unity."""

import json
import math

from csharp_common import PRIMITIVES, block, enum, in_csharp_names, source_file, summary
from model import Api, Field, Struct, camel, pascal
from text import with_default

NAMESPACE = "Deadeye.Gameplay"
SERIALISABLE = "[Serializable, StructLayout(LayoutKind.Sequential)]"


def type_of(api: Api, name: str) -> str:
    if name in api.structs or name in api.objects:
        return api.structs[name].unity if name in api.structs else api.objects[name].unity
    return "IntPtr" if name in api.callbacks else PRIMITIVES.get(name, pascal(name))


def literal(api: Api, kind: str, value: float) -> str:
    if kind in api.enums:
        return f"{pascal(kind)}.{pascal(list(api.enums[kind].values)[int(value)])}"
    if math.isinf(value):
        return "double.PositiveInfinity" if value > 0 else "double.NegativeInfinity"
    return {"double": repr(value), "bool": "true"}.get(kind, str(int(value)))


def default_of(api: Api, name: str) -> str:
    return f"{type_of(api, name)}.Default" if api.structs[name].has_default else f"default({type_of(api, name)})"


def pointer_field(field: Field) -> str:
    """Managed callbacks go beside a struct. These fields are for function pointers, such as Burst's."""
    return f"{pascal(field.name)}Pointer"


def members(api: Api, s: Struct, field: Field) -> list[str]:
    kind, name, doc = type_of(api, field.type), pascal(field.name), with_default(api, s, field)
    tooltip = f"Tooltip({json.dumps(in_csharp_names(doc).replace('`', ''))})"
    if kind == "IntPtr":
        return [*summary(f"For unmanaged code. {doc}"), f"[NonSerialized] public IntPtr {pointer_field(field)};"]
    if field.type == "allocator":
        return [*summary(doc), f"[NonSerialized] public {kind} {name};"]
    if not field.has_flag:
        return [*summary(doc), f"[{tooltip}]", f"public {f'{name}List' if field.length else kind} {name};"]
    stored, shown = camel(field.name), "bool" if field.type == "bool" else kind
    return [
        f"[SerializeField] private Bool has{name};",
        f"[SerializeField, {tooltip}]",
        f"private {kind} {stored};",
        *summary(doc),
        *block(
            f"public {shown}? {name}",
            [
                f"get {{ return has{name} ? {stored} : default({shown}?); }}",
                f"set {{ has{name} = value.HasValue; if (value.HasValue) {stored} = value.Value; }}",
            ],
        )[:-1],
    ]


def default_property(api: Api, s: Struct) -> list[str]:
    """It makes no native call, so it serves in field initialisers and under Burst."""
    steps = []
    for path, value in s.defaults.items():
        kind, names = s.c_name, []
        for step in path:
            field = next(field for field in api.structs[kind].fields if field.name == step)
            kind = field.type
            names.append(camel(step) if field.has_flag else pascal(step))
        steps.append(f"value.{'.'.join(names)} = {literal(api, kind, value)};")
    getter = block("get", [f"var value = default({s.unity});", *steps, "return value;"])
    return ["", *summary("Start from this, and not from zeros."), *block(f"public static {s.unity} Default", getter)]


def struct(api: Api, s: Struct) -> list[str]:
    fields, lines = {field.name: field for field in s.fields}, []
    for i, member in enumerate(s.members):
        if member.is_spare:
            lines.append(f"private fixed ulong reserved[{member.length}];" if member.length else f"private uint unused{i};")
        elif member.name in fields:
            lines += members(api, s, fields[member.name])
    lines += default_property(api, s) if s.has_default or not s.is_released else []
    return [*summary(s.doc), SERIALISABLE, *block(f"public unsafe partial struct {s.unity}", lines)]


def inline_list(api: Api, field: Field) -> list[str]:
    """An array that a struct holds, with its count if it has one."""
    kind, name = type_of(api, field.type), f"{pascal(field.name)}List"
    lines = [f"[SerializeField] private {kind} {', '.join(f'item{i}' for i in range(field.length))};"]
    lines += ["[SerializeField] private int count;"] * field.has_count
    lines += ["", *summary("How many it can hold."), f"public const int Capacity = {field.length};"]
    lines += [*summary("How many it holds."), f"public int Count {{ get {{ return {'count' if field.has_count else 'Capacity'}; }} }}", ""]
    item = f"fixed ({kind}* items = &item0)"
    accessors = [f"get {{ {item} return items[Checked(index)]; }}", f"set {{ {item} items[Checked(index)] = value; }}"]
    lines += [*summary("One of them."), *block(f"public {kind} this[int index]", accessors)]
    if field.has_count:
        full = f'if (count >= Capacity) throw new InvalidOperationException("{pascal(field.name)} holds at most {field.length} items.");'
        lines += [*summary("Appends one."), *block(f"public void Add({kind} item)", [full, "this[count++] = item;"])]
        lines += [*summary("Drops them all."), "public void Clear() { count = 0; }", ""]
    outside = 'if (index < 0 || index >= Math.Min(Count, Capacity)) throw new ArgumentOutOfRangeException("index");'
    lines += block("private int Checked(int index)", [outside, "return index;"])
    return [*summary(field.doc), SERIALISABLE, *block(f"public unsafe struct {name}", lines)]


def generate(api: Api) -> str:
    structs = [s for s in api.structs.values() if s.is_current]
    lines = [line for e in api.enums.values() for line in enum(e)]
    lines += [line for s in structs for line in struct(api, s)]
    lines += [line for s in structs for field in s.fields if field.length for line in inline_list(api, field)]
    usings = ["#if UNITY_5_3_OR_NEWER", "using UnityEngine;", "#endif"]
    usings.append("#pragma warning disable 169, 649 // Native code uses these fields.")
    return source_file(NAMESPACE, lines, usings)
