"""Writes the TypeScript that moves each struct between an object and the module's memory.

It is straight-line code, with each test written out: a helper that is not inlined would box every double that it is
passed, and that is both the time and the garbage of a call.
"""

import re

from model import Api, Field, Struct, camel, pascal
from text import NOTICE, indented, wrapped
from typescript_types import TYPED_ARRAYS, fields_of, insiders_of, structs_of, type_of
from wasm_layout import Layout

VECTORS = ("vec2", "vec3", "quat")
LARGEST = {"uint8_t": 0xFF, "uint16_t": 0xFFFF, "uint32_t": 0xFFFFFFFF}
VIEWS = {"double": "doubles", "float": "floats", "uint8_t": "bytes", "uint16_t": "shorts", "uint32_t": "words", "status": "words"}


def block(head: str, lines: list[str]) -> list[str]:
    return [f"{head} {{", *indented(lines, 2), "}"]


def plus(address: str, offset: int) -> str:
    return f"{address} + {offset}" if offset else address


def checked(api: Api, kind: str, value: str, place: str, largest: int | None = None, prefix: str = "") -> str:
    """A value that is no double or struct, as the number that the module takes.

    `place` is the depth and the key. `prefix` reaches the enums' codes from outside layout.ts.
    """
    if kind in api.enums:
        return f"check.choice({value}, {prefix}{camel(kind)}Codes, {place})"
    if kind == "bool":
        return f"{value} ? 1 : 0"
    if kind == "int32_t":
        return f"check.whole({value}, -0x80000000, 0x7fffffff, {place})"
    return f"check.whole({value}, 0, {largest or LARGEST[kind]:#x}, {place})"


def read_value(api: Api, kind: str, address: str, into: str | None = None) -> str:
    if kind in api.structs:
        return f"read{type_of(kind)}(heap, {address}{f', {into}' * bool(into)})"
    if kind == "uint64_t":
        return f"heap.readBig({address})"
    word = f"heap.view.get{'Float64' if kind == 'double' else 'Int32' if kind == 'int32_t' else 'Uint32'}({address}, true)"
    return f"{camel(kind)}Names[{word}]" if kind in api.enums else f"{word} !== 0" if kind == "bool" else word


def reset(layout: Layout, kind: str, address: str) -> str:
    return f"heap.reset({address}, {layout.templates[kind]}, {layout.size(kind)});"


class StructCode:
    def __init__(self, api: Api, layout: Layout, s: Struct) -> None:
        self.api, self.layout, self.s = api, layout, s
        self.fields = fields_of(api, s)
        self.name = type_of(s.name)

    def at(self, member: str) -> str:
        return plus("at", self.layout.offsets[self.s.c_name][member])

    def store(self, field: Field, value: str) -> list[str]:
        """Writes a value that has been given."""
        address, place = self.at(field.name), f"depth, '{camel(field.name)}'"
        if field.length:
            count = [f"heap.view.setUint32({self.at(f'{field.name}_count')}, count, true);"] if field.has_count else []
            items = f"write{type_of(field.type)}List" if field.type in self.api.structs else "writeDoubles"
            return [
                f"const count = check.length({value}, {place}, {field.length});",
                f"trail[depth] = '{camel(field.name)}';",
                f"{items}(heap, {address}, {value}, count, depth + 1);",
                *count,
            ]
        if field.type in self.api.structs:
            return [f"trail[depth] = '{camel(field.name)}';", f"write{type_of(field.type)}(heap, {address}, {value}, depth + 1);"]
        if field.type in self.api.callbacks:
            return [
                f"check.callable({value}, {place});",
                f"heap.view.setUint32({address}, heap.wasm.bridge_{field.type}(), true);",
                f"heap.view.setUint32({self.at('user')}, heap.lend(value), true);",
            ]
        if field.type == "double":
            return [f"if (typeof {value} !== 'number') check.failNumber({place});", f"heap.view.setFloat64({address}, {value}, true);"]
        if field.type == "uint64_t":
            return [f"heap.writeBig({address}, {value}, {place});"]
        # 1.0 took a number that was too large for its field as the largest.
        number = checked(self.api, field.type, value, place, None if field.is_released else field.largest)
        return [f"heap.view.setUint32({address}, {number}, true);"]

    def key_check(self) -> list[str]:
        keys = [camel(field.name) for field in self.fields]
        if self.s.name in VECTORS:
            lacks_one = " || ".join(f"{key} === undefined" for key in keys)
            return [f"if ({lacks_one}) check.coordinates(value, depth, '{', '.join(keys)}');"]
        inside = [camel(p.name) for p in insiders_of(self.api, self.s)]
        stray = f"check.strayKey(value, key, depth, '{', '.join(keys + inside)}');"
        cases = [*wrapped(" ".join(f"case '{key}':" for key in keys), 8), "  break;"]
        cases += [" ".join(f"case '{key}':" for key in inside), "  check.notInList(key, depth);", "  break;"] * bool(inside)
        return block("for (const key in value)", block("switch (key)", [*cases, "default:", f"  {stray}"]))

    def writer(self) -> list[str]:
        keys = ", ".join(camel(field.name) for field in self.fields)
        lines = [f"if (typeof given !== 'object' || given === null || Array.isArray(given)) check.failObject(depth, '{keys}');"]
        lines.append("const value = given as Record<string, unknown>;")
        for field in self.fields:
            local = camel(field.name) + "Given" * (self.s.name not in VECTORS)
            flag = [f"heap.view.setUint32({self.at(f'has_{field.name}')}, 1, true);"] if field.has_flag else []
            steps = [f"const {local} = value.{camel(field.name)};", *block(f"if ({local} !== undefined)", flag + self.store(field, local))]
            # A load that has seen objects without the field would box each double that it finds.
            may_box = field.type == "double" and self.s.name not in VECTORS
            lines += block(f"if ('{camel(field.name)}' in value)", steps) if may_box else steps
        head = f"export function write{self.name}(heap: Heap, at: number, given: unknown, depth: number): void"
        return [*block(head, lines + self.key_check()), ""]

    def list_writer(self) -> list[str]:
        item = f"at + i * {self.layout.size(self.s.c_name)}"
        step = ["trail[depth] = i;", reset(self.layout, self.s.c_name, item)]
        step.append(f"write{self.name}(heap, {item}, (items as unknown[])[i] ?? {'nothing' if self.s.is_released else 'null'}, depth + 1);")
        head = f"export function write{self.name}List(heap: Heap, at: number, items: unknown, count: number, depth: number): void"
        return [*block(head, block("for (let i = 0; i < count; i++)", step)), ""]

    def load(self, field: Field, into: str | None) -> str:
        address = self.at(field.name)
        if not field.length:
            return read_value(self.api, field.type, address, into)
        count = read_value(self.api, "uint32_t", self.at(f"{field.name}_count")) if field.has_count else str(field.length)
        if field.type in self.api.structs:
            return f"read{type_of(field.type)}List(heap, {address}, {count}, [])"
        return f"Array.from(heap.doubles.subarray(({address}) >>> 3, (({address}) >>> 3) + {count}))"

    def reader(self) -> list[str]:
        def is_there(field: Field) -> str:
            return read_value(self.api, "bool", self.at(f"has_{field.name}"))

        always = [field for field in self.fields if not field.has_flag]
        fresh = [f"const value: T.{self.name} = {{", *(f"  {camel(f.name)}: {self.load(f, None)}," for f in always), "};"]
        fresh += [f"if ({is_there(f)}) value.{camel(f.name)} = {self.load(f, None)};" for f in self.fields if f.has_flag]
        reused = []
        for field in self.fields:
            target = f"into.{camel(field.name)}"
            loaded = self.load(field, target)
            reused.append(f"{target} = {f'{is_there(field)} ? {loaded} : undefined' if field.has_flag else loaded};")
        head = f"export function read{self.name}(heap: Heap, at: number, into?: T.{self.name}): T.{self.name}"
        return [
            *block(
                head,
                [
                    *block("if (typeof into !== 'object' || into === null || Array.isArray(into))", [*fresh, "return value;"]),
                    *reused,
                    "return into;",
                ],
            ),
            "",
        ]

    def list_reader(self) -> list[str]:
        """It uses the array's objects again, and keeps those that are left over. Unlike a new length, `pop` keeps its room."""
        name, spare = self.name, f"spare{self.name}s"
        item = f"read{name}(heap, at + i * {self.layout.size(self.s.c_name)}, i < into.length ? into[i] : {spare}.pop())"
        steps = [f"while (into.length > count) {spare}.push(into.pop() as T.{name});"]
        steps += [f"for (let i = 0; i < count; i++) into[i] = {item};", "return into;"]
        head = f"export function read{name}List(heap: Heap, at: number, count: number, into: T.{name}[]): T.{name}[]"
        return [f"const {spare}: T.{name}[] = [];", *block(head, steps), ""]


def reached(api: Api, roots: set[str]) -> set[str]:
    """These structs, and all that they hold."""
    held = {field.type for name in roots & api.structs.keys() for field in api.structs[name].fields} & api.structs.keys()
    return roots & api.structs.keys() | (reached(api, held) if held else set())


def number_copier(kind: str) -> list[str]:
    """One for each kind of array, so that each loop only ever sees one."""
    head = f"export function copy{pascal(kind.removesuffix('_t'))}s(heap: Heap, at: number, count: number, into: Numbers): void"
    start = f"const from = heap.{VIEWS[kind]}, first = at / {TYPED_ARRAYS[kind]}.BYTES_PER_ELEMENT;"
    return [*block(head, [start, "for (let i = 0; i < count; i++) into[i] = from[first + i];"]), ""]


def in_camel_case(text: str) -> str:
    return re.sub(r"\w+_\w+", lambda name: camel(name[0]), text)


def generate(api: Api, layout: Layout) -> str:
    lines = [f"// {NOTICE}", "", "import * as check from '../checks.js';", "import { nothing, trail } from '../checks.js';"]
    lines += ["import type { Heap, Numbers } from '../heap.js';", "import { writeDoubles } from '../lists.js';"]
    lines += ["import type * as T from './types.js';", ""]
    for enum in api.enums.values():
        names = camel(enum.name) + "Names"
        lines += wrapped(f"export const {names}: readonly T.{pascal(enum.name)}[] = {list(enum.values)};", 0)
        lines.append(f"export const {camel(enum.name)}Codes = check.codesOf({names});")
    lines += ["export const statusDescriptions = [", *(f"  {in_camel_case(text)!r}," for text in api.status_descriptions), "];"]
    words = " ".join(f"[{offset}, {word:#x}]," for offset, word in layout.template_words().items())
    lines += ["", "/** The block that holds every struct's defaults: its size, and the words in it that are not zero. */"]
    lines += [
        f"export const templatesSize = {layout.templates_size};",
        "export const templateWords = [",
        *indented(wrapped(words, 2), 2),
        "];",
        "",
    ]
    lines += [line for kind in ("double", "float", "uint8_t", "uint32_t") for line in number_copier(kind)]

    parameters = [(p, True) for f in api.functions if f.is_current for p in f.parameters]
    parameters += [(p, False) for callback in api.callbacks.values() for p in callback.parameters]
    both_ways = ("inout", "edit")
    written = reached(api, {p.type for p, is_call in parameters if p.role in both_ways or (p.role in ("in", "list")) == is_call})
    read = reached(api, {p.type for p, is_call in parameters if p.role in both_ways or (p.role in ("in", "list")) != is_call})
    listed = {p.type for p, _ in parameters if p.is_array} | {f.type for s in api.structs.values() for f in s.fields if f.length}
    for s in structs_of(api):
        code = StructCode(api, layout, s)
        lines += code.writer() + code.list_writer() * (s.c_name in listed) if s.c_name in written else []
        lines += code.reader() + code.list_reader() * (s.c_name in listed) if s.c_name in read else []
    return "\n".join(lines)
