"""Writes the TypeScript classes. A method lays its arguments out in one frame of scratch memory, and makes one C call."""

import re
from typing import NamedTuple

from model import Api, Function, Object, Parameter, camel, pascal
from text import NOTICE, indented
from typescript_layout import VIEWS, block, checked, plus, read_value, reset
from typescript_types import TYPED_ARRAYS, doc, functions_of, given_type, insiders_of, numbers_in, result_type, type_of
from wasm_layout import Layout, aligned

COPIERS = {"double": "copyDoubles", "float": "copyFloats", "uint8_t": "copyUint8s", "uint32_t": "copyUint32s", "status": "copyUint32s"}


class Form(NamedTuple):
    """One signature of a method."""

    returns: str
    last: list[str]
    """The parameter that takes its result, if any."""
    is_released: bool = False


class Method:
    def __init__(self, api: Api, layout: Layout, f: Function) -> None:
        self.api, self.layout, self.f = api, layout, f
        self.given = [p for p in f.parameters if not p.is_result and not p.inside and p.type != "allocator"]
        self.result = next((p for p in f.parameters if p.is_result), None)
        self.collects = self.result is not None and self.result.role == "collect"
        self.drawn = next((p for p in f.parameters if p.role == "fill" and p.type in api.structs), None)
        self.budget = next((p for p in f.parameters if p.role == "budget"), None)
        self.name = camel(f"create_{f.owner}{f.name.removeprefix('create')}" if f.owner and not f.has_self else f.name)

        # What is worked out before the frame is entered, what is written to it, passed to C, and read back.
        self.before: list[str] = []
        self.writes: list[str] = []
        self.passed = [f"this.addressAs('{f.owner}')"] * f.has_self
        self.after: list[str] = []
        self.fixed_size = 0
        self.array_sizes: list[str] = []
        self.slots = {p.name: self.take_slot(p) for p in f.parameters if not p.is_array and p.role not in ("value", "object", "change")}
        self.count_at = self.take(8)
        for p in f.parameters:
            self.add(p)

    def take(self, size: int) -> str:
        address = plus("frame", self.fixed_size)
        self.fixed_size += aligned(size)
        return address

    def take_slot(self, p: Parameter) -> str:
        # One that is changed has a second copy, to tell whether it was.
        return self.take(aligned(self.layout.size(p.type)) * (2 if p.role == "inout" else 1))

    def array_start(self) -> str:
        return " + ".join([plus("frame", self.fixed_size), *self.array_sizes])

    def source(self, p: Parameter) -> str:
        """The expression that an argument is found by."""
        if not p.inside:
            return camel(p.name)
        if "[]" in p.inside:
            return f"lists.valuesOfEach({p.inside.split('[')[0]})"
        return "?.".join(map(camel, [*p.inside.split("."), p.name]))

    def label(self, p: Parameter) -> str:
        """The depth and the key for an error message."""
        return f"0, '{self.source(p).replace('?', '') if '[]' not in (p.inside or '') else p.name}'"

    def checked(self, p: Parameter) -> str:
        return checked(self.api, p.type, camel(p.name), self.label(p), prefix="layout.")

    def add(self, p: Parameter) -> None:
        if p.type == "allocator":
            self.passed.append("0")
        elif p.role == "value":
            self.add_value(p)
        elif p.role in ("object", "change"):
            address = f"runtime.addressOf({self.source(p)}, {given_type(self.api, p)}, '{camel(p.name)}')"
            self.passed.append(f"({self.source(p)} ?? null) === null ? 0 : {address}" if p.is_nullable else address)
        elif p.role in ("out", "new"):
            self.passed.append(self.slots[p.name])
        elif p.is_array:
            self.add_array(p)
        else:
            self.add_pointer(p)

    def add_value(self, p: Parameter) -> None:
        name = camel(p.name)
        if p.type == "double":
            self.before.append(f"if (typeof {name} !== 'number') check.failNumber({self.label(p)});")
            self.passed.append(name)
        else:
            self.passed.append(self.checked(p))

    def add_pointer(self, p: Parameter) -> None:
        name, slot = camel(p.name), self.slots[p.name]
        if p.type == "double":
            writes = [f"if (typeof {name} !== 'number') check.failNumber({self.label(p)});", f"heap.view.setFloat64({slot}, {name}, true);"]
        elif p.type not in self.api.structs:
            writes = [f"heap.view.setUint32({slot}, {self.checked(p)}, true);"]
        else:
            # 1.0 took any struct that was left out as its defaults. The owner is not compared, since a world
            # now inherits some of its released methods from a scene.
            may_be_absent = p.default is not None or any(g.is_released and g.name == self.f.name for g in self.api.functions)
            value = f"{name} ?? nothing" if may_be_absent and not p.is_nullable else name
            writes = [
                reset(self.layout, p.type, slot),
                f"trail[0] = '{name}';",
                f"layout.write{type_of(p.type)}(heap, {slot}, {value}, 1);",
            ]
        # `times.map(trajectory.position, trajectory)` passes an index where a cursor has since come.
        is_given = f"typeof {name} === 'object'" if p.is_added else f"{name} !== undefined"
        if p.role == "inout":
            writes += self.write_back(p, f"if ({is_given}) " * p.is_nullable)
        self.writes += block(f"if ({is_given})", writes) if p.is_nullable else writes
        self.passed.append(f"{is_given} ? {slot} : 0" if p.is_nullable else slot)
        read = {q.name for q in self.f.parameters}
        for q in insiders_of(self.api, self.api.structs[p.type]) if p.type in self.api.structs else []:
            if q.role == "object" and q.name not in read:
                self.before.append(f"check.absent({name}?.{camel(q.name)}, '{name}.{camel(q.name)}');")

    def write_back(self, p: Parameter, condition: str) -> list[str]:
        """The structs in one that is changed may be shared, so they are replaced, but only if anything has changed."""
        name, slot, read = camel(p.name), self.slots[p.name], f"layout.read{type_of(p.type)}"
        if not any(field.type in self.api.structs for field in self.api.structs[p.type].fields):
            self.after.append(f"{condition}{read}(heap, {slot}, {name} as {type_of(p.type)});")
            return []
        size = aligned(self.layout.size(p.type))
        self.after.append(f"if (heap.differ({slot}, {slot} + {size}, {size})) Object.assign({name}, {read}(heap, {slot}));")
        return [f"heap.wasm.bridge_copy({slot} + {size}, {slot}, {size});"]

    def add_array(self, p: Parameter) -> None:
        name, size, start = camel(p.name), self.layout.size(p.type), f"{camel(p.name)}At"
        if p.role == "collect" or (p is self.budget and p.type in self.api.structs):
            # It has the rest of the frame.
            self.writes += [f"const {start} = {self.array_start()};", f"const capacity = Math.floor((heap.end - {start}) / {size});"]
            self.passed += [start, "capacity", self.count_at]
            return
        items, count = f"{name}Items", f"{name}Count"
        self.before.append(f"const {items} = {f'lists.bytesOf({name})' if (p.type, p.role) == ('uint8_t', 'list') else self.source(p)};")
        if p is self.drawn:
            self.before.append(f"const {count} = lists.countToDraw({items}, {self.label(p)});")
        elif numbers := numbers_in(self.api, p.type):
            self.before.append(f"const {count} = lists.countOfPacked({items}, {numbers}, {self.label(p)});")
        else:
            measure = "lists.countOf" if p.role in ("list", "objects") or p.is_nullable else "check.length"
            self.before.append(f"const {count} = {measure}({items}, {self.label(p)});")
        self.writes.append(f"const {start} = {self.array_start()};")
        self.array_sizes.append(f"lists.room({count}, {size})")
        self.passed += [start, count, *[self.count_at] * (p is self.budget)]
        if p.role in ("list", "objects"):
            self.writes += self.list_writes(p, items, count, start)
        elif p.role == "fill" and p is not self.drawn:
            self.after.append(f"if ({items}) layout.{COPIERS[p.type]}(heap, {start}, {count}, {items});")

    def list_writes(self, p: Parameter, items: str, count: str, start: str) -> list[str]:
        if p.role == "objects":
            return [f"runtime.writeAddresses({start}, {items}, {type_of(p.type)}, '{camel(p.name)}');"]
        if p.type not in self.api.structs:
            whole = [f"lists.checkWhole({items}, {8 * self.layout.size(p.type)}, {self.label(p)});"] * (p.type in ("uint16_t", "uint32_t"))
            return [*whole, f"if ({items}) heap.{VIEWS[p.type]}.set({items}, {start} / {self.layout.size(p.type)});"]
        each = [f"trail[0] = {self.label(p)[3:]};", f"layout.write{type_of(p.type)}List(heap, {start}, {items}, {count}, 1);"]
        if not numbers_in(self.api, p.type):
            return each
        return [f"if (lists.isPacked({items})) {{", f"  heap.doubles.set({items}, {start} / 8);", *block("} else", each)]

    def is_about_shots(self) -> bool:
        s = self.api.structs.get(self.result.type) if self.result else None
        return s is not None and "shot" in (s.name, s.fields[0].type)

    def status_checks(self) -> list[str]:
        statuses = list(self.api.enums["status"].values)
        lines = []
        if self.collects and self.result:
            more = [f"more = count * {self.layout.size(self.result.type)};", "continue;"]
            lines += block(f"if (status === {statuses.index('full')} && count > capacity && !runtime.failure)", more)
        if self.is_about_shots():
            return [*lines, "if (status !== 0 && !isOutcome(status)) runtime.refuse(status);"]
        absent = " || ".join(f"status === {statuses.index(name)}" for name in self.f.absent)
        return [*lines, *[f"if ({absent}) return undefined;"] * bool(absent), "if (status !== 0) runtime.refuse(status);"]

    def value(self) -> str | None:
        """What it returns, once the call has succeeded."""
        p = self.result or self.drawn or self.budget
        if p is None:
            return None
        start, kind = f"{camel(p.name)}At", type_of(p.type)
        if p.role == "new":
            return (
                f"runtime.adopt({kind}, C.{p.type}_destroy, {read_value(self.api, 'uint32_t', self.slots[p.name])}{self.kept_callbacks()})"
            )
        if p.role == "out":
            return prefixed(read_value(self.api, p.type, self.slots[p.name], "into" if p.type in self.api.structs else None))
        if p is self.drawn:
            items, count = f"{camel(p.name)}Items", f"{camel(p.name)}Count"
            copied = f"void layout.copyDoubles(heap, {start}, {items}.length, {items})"
            return f"typeof {items} === 'number' ? layout.read{kind}List(heap, {start}, {count}, []) : {copied}"
        if p is self.budget:
            self.after.append(f"layout.copyUint8s(heap, {start}, count, {camel(p.name)});")
            return "count"
        if p.type in self.api.structs:
            self.after.append(f"const items = layout.read{kind}List(heap, {start}, count, Array.isArray(into) ? into : []);")
            return "items === into ? count : items"
        self.after.append(f"if (lists.takes(into, {TYPED_ARRAYS[p.type]}, count)) layout.{COPIERS[p.type]}(heap, {start}, count, into);")
        first = f"{start} / {self.layout.size(p.type)}"
        return f"typeof into === 'object' ? count : heap.{VIEWS[p.type]}.slice({first}, {first} + count)"

    def kept_callbacks(self) -> str:
        """An object that is created with callbacks keeps their holder, under a number of its own."""
        for p in self.f.parameters:
            if p.role == "in" and p.type != "allocator" and "user" in self.layout.offsets[p.type]:
                self.writes.append("const user = runtime.newUser();")
                self.writes.append(f"heap.view.setUint32({plus(self.slots[p.name], self.layout.offsets[p.type]['user'])}, user, true);")
                return f", user, {camel(p.name)}"
        return ""

    def call_and_finish(self) -> list[str]:
        call = f"heap.wasm[C.{self.f.c_name}]({', '.join(self.passed)})"
        if self.f.returns != "status":
            conversions = {"string": f"heap.text({call})", "bool": f"{call} !== 0", "double": call, "uint32_t": f"{call} >>> 0"}
            return [f"return {conversions.get(self.f.returns, f'layout.{camel(self.f.returns)}Names[{call}]')};"]
        value = self.value()
        counted = [f"const count = {read_value(self.api, 'uint32_t', self.count_at)};"] * (self.collects or self.budget is not None)
        if self.budget and self.budget.type in self.api.structs:
            name = camel(self.budget.name)
            self.after.append(f"if ({name}) layout.read{type_of(self.budget.type)}List(heap, {name}At, count, {name});")
        lines = [f"const status = {call};", *counted, *self.status_checks(), *self.after]
        if value and self.collects and self.f.changes:
            return [*lines, f"const result = {value};", "if (runtime.failure) runtime.rethrow(result);", "return result;"]
        return [*lines, "if (runtime.failure) runtime.rethrow();", *[f"return {value};"] * bool(value)]

    def body(self) -> list[str]:
        if isinstance(self.f.js, str):
            return [f"return {self.f.js.format(**{p.name: passed for p, passed in zip(self.given, self.passed, strict=True)})};"]
        finish = self.call_and_finish()
        size = " + ".join([str(self.fixed_size), *self.array_sizes, *["more"] * self.collects])
        framed = [
            f"const frame = heap.enter({size});",
            "try {",
            *indented(self.writes + finish, 2),
            *block("} finally", ["runtime.leave();"]),
        ]
        if not any("frame" in line for line in self.writes + finish):
            framed[0] = framed[0].removeprefix("const frame = ")
        looped = block("for (let more = 0; ; )", framed) if self.collects else framed
        return ["const { runtime } = this, { heap } = runtime;", *self.before, *looped]

    def declared(self, p: Parameter, is_optional: bool, with_default: bool) -> str:
        name, kind = camel(p.name), given_type(self.api, p)
        if with_default and p.default and p.role == "value" and p.type not in ("bool", "simd"):
            return f"{name}: {kind} = {'allLayers' if p.default == 'all_layers' else p.default}"
        return f"{name}?: {kind}" if is_optional else f"{name}: {kind}{' | undefined' * p.is_optional}"

    def head(self, form: Form, with_defaults: bool = False) -> str:
        given = [p for p in self.given if p is not self.drawn and not (form.is_released and p.is_added)]
        is_last_optional = all("?" in text for text in form.last)
        trailing = [all(q.is_optional for q in given[i:]) and is_last_optional for i in range(len(given))]
        listed = [self.declared(p, optional, with_defaults) for p, optional in zip(given, trailing, strict=True)]
        return f"{self.name}({', '.join(listed + form.last)}): {form.returns}"

    def usual_forms(self) -> tuple[list[Form], Form]:
        """Its overloads, of which the last is the plainest; and the signature of its implementation."""
        p = self.result or self.drawn
        if p is None:
            return [], Form("number" if self.budget else type_of(self.f.returns.replace("status", "void")), [])
        kind, made = type_of(p.type), result_type(self.api, p.type)
        if p is self.drawn:
            name, packed = camel(p.name), "Float32Array | Float64Array"
            overloads = [Form("void", [f"{name}: {packed}"]), Form(f"{kind}[]", [f"{name}Count: number"])]
            return overloads, Form(f"{kind}[] | void", [f"{name}: number | {packed}"])
        if self.collects:
            array = TYPED_ARRAYS.get(p.type, f"{kind}[]")
            overloads = [Form("number", [f"into: {array}"]), Form(TYPED_ARRAYS.get(p.type, f"{made}[]"), [])]
            return overloads, Form(f"{array} | number", [f"into?: {array}"])
        absent = " | undefined" * bool(self.f.absent)
        if p.role != "out" or p.type not in self.api.structs:
            return [], Form(kind + absent, [])
        return [Form(made + absent, [f"into?: Partial<{kind}>"])], Form(kind + absent, [f"into?: {kind}"])

    def forms(self) -> tuple[list[Form], Form]:
        """A method of 1.0 ends with the signature that it had, which is the one that `ReturnType` and `map` see."""
        overloads, whole = self.usual_forms()
        has_grown = any(p.is_added for p in self.given) or any("into?" in text for form in overloads for text in form.last)
        if has_grown and self.api.was_released(self.f):
            overloads = overloads or [whole]
            overloads.append(Form(overloads[-1].returns, [], is_released=True))
        return overloads, whole

    def lines(self) -> list[str]:
        overloads, whole = self.forms()
        absent = [f"Here, `{name}` comes as `undefined`." for name in self.f.absent if not self.collects]
        about = doc(self.api, " ".join([self.f.summary, *self.f.notes(self.given), *absent]), 2)
        lines = [line for form in overloads for line in [*about, f"{self.head(form)};"]] or about
        body = self.body()
        twins = {g.c_name: g for g in self.api.functions if not g.is_released and not g.c_name.endswith("_ex")}
        if f"{self.f.c_name}_f" in twins:
            arguments = ", ".join(camel(p.name) for p in self.given)
            body.insert(0, f"if ({camel(self.given[0].name)} instanceof Float32Array) return this.{self.name}F({arguments});")
        is_private = self.f.c_name.endswith("_f") and self.f.c_name in twins
        return [*lines * (not is_private), *block("private " * is_private + self.head(whole, with_defaults=True), body), ""]


def prefixed(expression: str) -> str:
    return re.sub(r"^(read\w+\(|\w+Names\[)", r"layout.\1", expression)


def class_of(api: Api, layout: Layout, head: str, about: str, functions: list[Function]) -> list[str]:
    methods = [line for f in functions for line in Method(api, layout, f).lines()]
    return [*doc(api, about), *block(head, methods[:-1]), ""]


def classes_of(api: Api, layout: Layout, o: Object) -> list[str]:
    own = [f for f in functions_of(api) if f.owner == o.name and f.has_self and f.name != "cancel_tick"]
    heirs = [other.name for other in api.objects.values() if other.is_a == o.name]
    if not heirs:
        return class_of(
            api, layout, f"export class {pascal(o.name)} extends {f'{pascal(o.is_a)}Base' if o.is_a else 'Resource'}", o.doc, own
        )
    base, about = f"{pascal(o.name)}Base", f"What a {pascal(o.name)} and a {pascal(heirs[0])} have in common."
    lines = class_of(api, layout, f"export abstract class {base} extends Resource", about, [f for f in own if not f.is_own])
    return lines + class_of(api, layout, f"export class {pascal(o.name)} extends {base}", o.doc, [f for f in own if f.is_own])


def generate(api: Api, layout: Layout) -> str:
    lines = [line for o in api.objects.values() for line in classes_of(api, layout, o)]
    free = class_of(api, layout, "export class Deadeye", "The library.", [f for f in functions_of(api) if not f.has_self])
    lines += [*free[:2], "  /** @internal */", "  constructor(private readonly runtime: Runtime) {}", "", *free[2:]]
    text = "\n".join(lines)
    names = [type_of(name) for name in [*api.enums, *(s.name for s in api.structs.values() if s.is_current)]]
    code = re.sub(r"/\*\*.*?\*/", "", text, flags=re.S)
    used = ", ".join(name for name in names if re.search(rf"(?<![.\w]){name}\b", code))
    imports = [
        "import * as check from '../checks.js';",
        "import { nothing, trail } from '../checks.js';",
        "import type { Bytes, Given } from '../given.js';",
        "import * as lists from '../lists.js';",
        "import { isOutcome, Resource, type Runtime } from '../runtime.js';",
        "import { allLayers } from './constants.js';",
        "import { C } from './exports.js';",
        "import * as layout from './layout.js';",
        f"import type {{ {used} }} from './types.js';",
    ]
    return "\n".join([f"// {NOTICE}", "", *imports, "", text])
