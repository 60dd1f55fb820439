"""Lays out the C structs, from the C++ records and bindings/api/types.toml."""

import re
from collections.abc import Iterator
from typing import Any

from headers import CppField, CppRecord, Headers, evaluate
from model import Api, Field, Flattening, Member, Path, Struct, pascal

WIDENED = {"uint8_t": 0xFF, "uint16_t": 0xFFFF, "size_t": None}
FOUR_BYTES = ("bool", "int32_t", "uint32_t")
Spec = dict[str, Any]


def cpp_names(name: str, spec: Spec) -> list[str]:
    return [cpp for cpp in [spec.get("cpp", pascal(name)), *spec.get("also", [])] if cpp]


def flattening_of(record: CppRecord, name: str) -> Flattening | None:
    """By what the record's 2D twin has in the field's place."""
    wide, flat = record.fields[name].type, record.flat_fields.get(name)
    if flat is None or flat.type == wide:
        return None
    if wide == "deadeye::Quat":
        return "rotation"
    return ("axis" if flat.type == "double" else "point") if wide.startswith("deadeye::BasicVec3") else None


class StructBuilder:
    """Adds structs to an API that has its enums, constants and callbacks."""

    def __init__(self, api: Api, headers: Headers, types: Spec) -> None:
        self.api, self.headers, self.extras = api, headers, types["extra"]
        self.c_types = {f"deadeye::{enum.cpp}": name for name, enum in api.enums.items()} | {"void *": "void*"}
        for name, spec in types["struct"].items():
            self.c_types |= {headers.records[cpp].canonical: name for cpp in cpp_names(name, spec)}

    def add(self, name: str, spec: Spec) -> None:
        if "ex" not in spec:
            self.add_version(name, name, spec)
            return
        self.add_version(name, name, spec, is_current=False)
        extra = f"{spec.get('extra', '')} {spec['ex'].get('extra', '')}"
        self.add_version(name, f"{name}_ex", spec | spec["ex"] | {"extra": extra, "zeroed": False})

    def add_version(self, name: str, c_name: str, spec: Spec, is_current: bool = True) -> None:
        cpp = cpp_names(name, spec)
        record = self.headers.records[cpp[0]] if cpp else None
        fields = {f.name: f for f in self.mirrored(record, spec, is_current)} if record else {}
        extras = {f.name: f for f in map(self.extra, spec.get("extra", "").split())}
        released = spec.get("released", "").split()
        first = self.first_fields(record, spec, list(fields)) if c_name != name or not released else []
        order = list(dict.fromkeys([*released, *first, *extras]))
        later = [f for f in fields.values() if f.name not in order and is_current]
        listed = [(fields | extras)[key] for key in order]
        for field in listed:
            field.is_released = field.name in released
        if undocumented := [f.name for f in listed + later if not f.doc]:
            raise ValueError(f"{c_name} needs documentation for {', '.join(undocumented)}")

        members = [member for f in listed for member in members_of(f)] + self.reserve(c_name, spec.get("reserve", 0), later)
        doc = " ".join(spec.get("doc", record.doc if record else "").split())
        is_plain = "reserve" not in spec and list(fields) == order and all(map(self.is_laid_out_alike, listed))
        is_released = bool(released) and c_name == name
        unity = spec.get("unity", pascal(name))
        has_default = not spec.get("zeroed")
        self.api.structs[c_name] = Struct(
            name, c_name, cpp, doc, unity, listed + later, members, is_released, is_current, has_default, is_plain
        )

    def first_fields(self, record: CppRecord | None, spec: Spec, mirrored: list[str]) -> list[str]:
        """Those that come no later in C++ than `through`."""
        declared = list(record.fields) if record else []
        after = declared[declared.index(spec["through"]) + 1 :] if "through" in spec else []
        return [name for name in mirrored if name not in after]

    def is_laid_out_alike(self, field: Field) -> bool:
        nested = self.api.structs.get(field.type)
        is_same_scalar = field.type != "bool" and field.largest is None and not field.type.endswith(("*", "_fn"))
        return bool(field.cpp) and field.form == "plain" and (nested.is_plain if nested else is_same_scalar)

    def extra(self, key: str) -> Field:
        if f"{key}_fn" in self.api.callbacks:
            return Field(key, f"{key}_fn", self.api.callbacks[f"{key}_fn"].doc)
        return Field(self.extras[key].get("name", key), self.extras[key]["type"], self.extras[key]["doc"])

    def mirrored(self, record: CppRecord, spec: Spec, is_current: bool) -> Iterator[Field]:
        """The fields of a record and its bases that a struct can hold."""
        if record.base:
            base = self.headers.records[record.base]
            if base.base:
                yield from self.mirrored(base, spec, is_current)
            else:
                yield Field(spec["base"], self.c_types[base.canonical], f"The {spec['base']} itself.", cpp="")
        apart = [*spec.get("beside", "").split(), *spec.get("count", {}).values()]
        for source in record.fields.values():
            is_held = source.form != "span" or source.name in spec.get("capacity", {})
            if is_held and source.form != "callback" and source.name not in apart and "Columns<" not in source.type:
                yield self.mirror(record, source, spec, is_current)

    def mirror(self, record: CppRecord, source: CppField, spec: Spec, is_current: bool) -> Field:
        assert source.form != "callback"
        c_type = f"{source.name}_fn" if "(*)" in source.type or record.name == "Allocator" and source.name != "user" else source.type
        c_type = self.c_types.get(c_type, c_type)
        if is_current and f"{c_type}_ex" in self.api.structs:
            c_type += "_ex"
        field = Field(source.name, c_type, source.doc, source.name, source.form, source.length)
        if c_type in WIDENED:
            field.type, field.largest = "uint32_t", WIDENED[c_type] or 0xFFFFFFFF
        if source.form == "span":
            field.length = next(int(c.value) for c in self.api.constants if c.name == spec["capacity"][source.name])
        field.cpp_count = spec.get("count", {}).get(source.name)
        field.flattening = flattening_of(record, source.name)
        return field

    def reserve(self, c_name: str, words: int, later: list[Field]) -> list[Member]:
        """Later fields take whole words from the end of the reserve, so that nothing moves on any platform."""
        taken: list[Member] = []
        for member in (member for field in later for member in members_of(field)):
            size = self.portable_size(c_name, member)
            gap = next((i for i, earlier in enumerate(taken) if earlier.is_spare), None)
            if size == 4 and gap is not None:
                taken[gap] = member
                continue
            words -= (size + 7) // 8
            taken = [member, *[Member("unused", "uint32_t", is_spare=True)] * (size == 4), *taken]
        if later and words < 1:
            raise ValueError(f"{c_name} has no room for {later[-1].name}: give it an `ex` in types.toml")
        return [Member("reserved", "uint64_t", length=words, is_spare=True)] * (words > 0) + taken

    def portable_size(self, c_name: str, member: Member) -> int:
        sizes = {"double": 8, "uint64_t": 8, "vec2": 16, "vec3": 24, "quat": 32} | dict.fromkeys([*FOUR_BYTES, *self.api.enums], 4)
        if member.type not in sizes or member.length:
            raise ValueError(f"{c_name}.{member.name} cannot go in a reserve: give the struct an `ex` in types.toml")
        return sizes[member.type]


def members_of(field: Field) -> list[Member]:
    flag = Member(f"has_{field.name}", "bool", f"Whether `{field.name}` counts.")
    count = Member(f"{field.name}_count", "uint32_t", f"How many of `{field.name}` count, up to {field.length}.")
    return [flag] * field.has_flag + [Member(field.name, field.type, field.doc, field.length)] + [count] * field.has_count


def leaves(api: Api, struct: Struct, value: str) -> Iterator[tuple[Path, str]]:
    """Each number in a struct that may have a default, with its C++ expression."""
    for field in struct.fields:
        if field.cpp is None or field.form not in ("plain", "pointer") or re.search(r"\*|_fn", field.type):
            continue
        member = f"{value}.{field.cpp}" if field.cpp else value
        if nested := api.structs.get(field.type):
            inner = f"{nested.cpp[0]}{{}}" if field.form == "pointer" else member
            yield from (((field.name, *path), expression) for path, expression in leaves(api, nested, inner))
        else:
            yield (field.name,), member


def find_defaults(api: Api) -> None:
    """Asks the compiler. A struct that came after 1.0 has a `_default` function only if zeros would not do."""
    structs = [struct for struct in api.structs.values() if struct.has_default]
    wanted = [(struct, path, expression) for struct in structs for path, expression in leaves(api, struct, f"{struct.cpp[0]}{{}}")]
    for (struct, path, _), value in zip(wanted, evaluate([expression for *_, expression in wanted]), strict=True):
        if value != 0:
            struct.defaults[path] = value
    for struct in structs:
        struct.has_default = struct.is_released or bool(struct.defaults)
