"""Writes the TypeScript types and constants, and holds what the other TypeScript generators share."""

import math
from collections.abc import Iterator

from model import Api, Callback, Field, Function, Parameter, Struct, camel, pascal
from text import NOTICE, doc_comment, indented, with_default, with_names

TYPED_ARRAYS = {"double": "Float64Array", "float": "Float32Array", "uint8_t": "Uint8Array", "uint16_t": "Uint16Array"}
TYPED_ARRAYS |= {"uint32_t": "Uint32Array", "status": "Int32Array"}
HIDDEN = ("allocator", "void*")


def functions_of(api: Api) -> list[Function]:
    return [f for f in api.functions if f.is_current and not f.is_only_c and f.js]


def structs_of(api: Api) -> list[Struct]:
    return [s for s in api.structs.values() if s.is_current and s.name not in HIDDEN]


def callbacks_of(api: Api) -> list[Callback]:
    return [callback for callback in api.callbacks.values() if not callback.is_native]


def fields_of(api: Api, s: Struct) -> list[Field]:
    return [f for f in s.fields if f.type not in HIDDEN and not (f.type in api.callbacks and api.callbacks[f.type].is_native)]


def type_of(name: str) -> str:
    plain = {"bool": "boolean", "uint64_t": "bigint", "string": "string", "void": "void"}
    return plain.get(name, "number" if name in ("double", "float") or name.endswith("_t") else pascal(name.removesuffix("_ex")))


def in_js_names(api: Api, text: str) -> str:
    """The values of enums are strings here, and keep their underscores."""
    values = {value for enum in api.enums.values() for value in enum.values}
    return with_names(text, lambda name: name if name in values else camel(name))


def doc(api: Api, text: str, depth: int = 0) -> list[str]:
    return doc_comment(in_js_names(api, text), depth)


def numbers_in(api: Api, name: str) -> int:
    """How many doubles a struct is, if it is nothing else. An array of such structs may be a typed array."""
    s = api.structs.get(name)
    counts = [1 if f.type == "double" else numbers_in(api, f.type) for f in s.fields] if s and s.is_plain else [0]
    return sum(counts) if all(counts) else 0


def given_type(api: Api, p: Parameter) -> str:
    """Of an argument."""
    item = f"Given<{type_of(p.type)}>" if p.type in api.structs else type_of(p.type)
    if p.role in ("list", "objects"):
        packed = " | Float32Array | Float64Array" * bool(numbers_in(api, p.type))
        return "Bytes" if p.type == "uint8_t" else f"ArrayLike<{item}>{packed}"
    if p.role in ("fill", "budget"):
        return TYPED_ARRAYS.get(p.type, f"{type_of(p.type)}[]")
    return "SceneBase" if p.type == "scene" else item


def insiders(api: Api) -> Iterator[tuple[str, Parameter]]:
    """Each parameter that JavaScript has as a field, with the struct that has it."""
    for f in functions_of(api):
        for p in f.parameters:
            if p.inside:
                first, *steps = p.inside.replace("[]", "").split(".")
                kind = next(holder.type for holder in f.parameters if holder.name == first)
                for step in steps:
                    kind = next(field.type for field in api.structs[kind].fields if field.name == step)
                yield kind, p


def insiders_of(api: Api, s: Struct) -> list[Parameter]:
    return list({p.name: p for kind, p in insiders(api) if kind == s.c_name}.values())


def callback_type(api: Api, callback: Callback) -> str:
    def taken(p: Parameter) -> str:
        kind = result_type(api, p.type)
        return TYPED_ARRAYS.get(p.type, f"{kind}[]") if p.is_array else kind

    result = next((f"Given<{type_of(p.type)}>" for p in callback.parameters if p.role == "out"), type_of(callback.returns))
    return f"({', '.join(f'{camel(p.name)}: {taken(p)}' for p in callback.parameters if p.role != 'out')}) => {result}"


def result_type(api: Api, name: str) -> str:
    """A field that came after 1.0 is optional, so that literals written then still compile. A result always has it."""
    fields = api.structs[name].fields if name in api.structs else []
    has_grown = any(field.is_released for field in fields) and not all(field.is_released for field in fields)
    return f"Required<{type_of(name)}>" if has_grown and not any(field.has_flag for field in fields) else type_of(name)


def interface(api: Api, s: Struct) -> list[str]:
    lines = []
    may_lack_later = any(field.is_released for field in s.fields)
    for field in fields_of(api, s):
        is_callback = field.type in api.callbacks
        kind = callback_type(api, api.callbacks[field.type]) if is_callback else type_of(field.type) + "[]" * bool(field.length)
        is_optional = field.has_flag or is_callback or (may_lack_later and not field.is_released)
        lines += [*doc(api, with_default(api, s, field), 2), f"{camel(field.name)}{'?' * is_optional}: {kind};"]
    for p in insiders_of(api, s):
        lines += [*doc(api, p.doc or api.objects[p.type].doc, 2), f"{camel(p.name)}?: {given_type(api, p)};"]
    return [*doc(api, s.doc), f"export interface {type_of(s.name)} {{", *indented(lines, 2), "}", ""]


def generate(api: Api) -> str:
    lines = [f"// {NOTICE}", "", "import type { Given } from '../given.js';", "import type { TargetPath } from './api.js';", ""]
    for enum in api.enums.values():
        values = [f" * - `{value}`: {in_js_names(api, about)}" for value, about in enum.values.items()]
        union = [f"  | '{value}'" for value in enum.values]
        lines += ["/**", f" * {enum.doc}", *values, " */", f"export type {pascal(enum.name)} =", *union[:-1], f"{union[-1]};", ""]
    return "\n".join(lines + [line for s in structs_of(api) for line in interface(api, s)])


def generate_constants(api: Api) -> str:
    lines = [f"// {NOTICE}", ""]
    for constant in api.constants:
        value = "Infinity" if constant.value == math.inf else f"{constant.value:.17g}"
        lines += [*doc(api, constant.doc), f"export const {camel(constant.name)} = {value};"]
    return "\n".join([*lines, ""])
