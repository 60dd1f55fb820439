"""Writes the calls of Deadeye.Gameplay, which take spans and make no garbage, and the bare imports under them."""

from dataclasses import replace

from csharp_callbacks import callback_fields, class_name, native_type
from csharp_common import block, imported, source_file, summary
from csharp_types import NAMESPACE, default_of, literal, type_of
from model import COUNTED_ROLES, Api, Function, Object, Parameter, camel, pascal
from text import indented

HANDLE_ROLES = ("object", "change")
MAY_CALL_BACK = ("world", "referee", "reconciler", "stream_sender")


def raw_name(f: Function) -> str:
    return pascal(f.c_name.removesuffix("_ex"))


def raw_import(api: Api, f: Function) -> list[str]:
    listed = ["IntPtr self"] * f.has_self
    for p in f.parameters:
        name = camel(p.name)
        if p.role == "value":
            listed.append(f"{'byte*' if p.type == 'string' else native_type(api, p.type)} {name}")
        else:
            kind = "IntPtr" if p.type in api.objects else type_of(api, p.type)
            listed.append(f"{kind}{'*' * (p.role not in HANDLE_ROLES)} {name}")
        listed += [f"UIntPtr {name}Length"] * p.is_array + ["UIntPtr* count"] * (p.role in COUNTED_ROLES)
    returns = "IntPtr" if f.returns == "string" else native_type(api, f.returns)
    about = summary(f.doc, [p.name for p in f.parameters])
    return [*about, imported(f.c_name), f"public static extern {returns} {raw_name(f)}({', '.join(listed)});", ""]


def class_of(api: Api, name: str) -> str:
    """An object that others are kinds of has a base class, which is what functions take."""
    return f"{pascal(name)}Base" if any(o.is_a == name for o in api.objects.values()) else type_of(api, name)


class Method:
    def __init__(self, api: Api, f: Function, left_out: str = "") -> None:
        self.api, self.f = api, f
        self.required: list[str] = []
        self.optional: list[str] = []
        self.before: list[str] = []
        self.scopes = ['using (var self = Lease.Of(this, "this"))'] * f.has_self
        self.passed = ["self.Pointer"] * f.has_self
        self.after: list[str] = []
        self.creates = any(p.name == "self" for p in f.parameters)
        for p in f.parameters:
            if p.name == left_out:
                self.passed.append("null")
            else:
                self.add(p)
        self.holder = next((p for p in f.parameters if p.role == "in" and callback_fields(api, p.type)), None)
        if self.holder:
            self.add_callbacks(self.holder)
        if (f.owner, f.name) == ("world", "advance"):
            self.before.append("ThrowPostponed();")
            self.after.append("if (result == Status.Ok) PostponeFailures();")

    def declare(self, p: Parameter, declaration: str, default: str) -> None:
        """What may be left out goes last, but for a struct or a list that reads better in its place."""
        is_released_array = p.is_array and not p.is_added and not p.inside and self.api.was_released(self.f)
        stays = (self.creates and p.default == "{}") or is_released_array
        if p.is_optional and not stays:
            self.optional.append(f"{declaration} = {default}")
        else:
            self.required.append(declaration)

    def add(self, p: Parameter) -> None:
        name, kind = camel(p.name), type_of(self.api, p.type)
        if p.role == "value":
            self.add_value(p)
        elif p.role in HANDLE_ROLES:
            self.declare(p, f"{class_of(self.api, p.type)} {name}", "null")
            self.scopes.append(f'using (var {name}Lease = Lease.{"IfAny" if p.is_nullable else "Of"}({name}, "{name}"))')
            self.passed.append(f"{name}Lease.Pointer")
        elif p.role == "objects":
            self.declare(p, f"{kind}[] {name}", "null")
            self.scopes.append(f'using (var {name}Leases = new Leases({name}, "{name}"))')
            self.scopes.append(f"fixed (IntPtr* {name}Pinned = {name}Leases.Pointers)")
            self.passed += [f"{name}Pinned", f"(UIntPtr){name}Leases.Pointers.Length"]
        elif p.role == "new":
            self.required.append(f"out {kind} created")
            self.before.append("var pointer = IntPtr.Zero;")
            self.passed.append("&pointer")
            self.after.append(f"created = result == Status.Ok ? new {kind}(pointer) : null;")
        elif p.is_array:
            self.add_array(p)
        elif p.role == "in":
            self.add_input(p)
        else:
            self.add_output(p)

    def add_value(self, p: Parameter) -> None:
        name = camel(p.name)
        if p.type == "string":
            self.required.append(f"string {name}")
            self.scopes.append(f'fixed (byte* {name}Pinned = Text.Terminated({name}, "{name}"))')
            self.passed.append(f"{name}Pinned")
            return
        default = f"{pascal(p.type)}.{pascal(p.default)}" if p.default and p.type in self.api.enums else str(p.default)
        kind = "bool" if p.type == "bool" else type_of(self.api, p.type)
        self.declare(p, f"{kind} {name}", default.replace("all_layers", "Api.AllLayers"))
        self.passed.append(f"{name} ? 1 : 0" if p.type == "bool" else name)

    def add_input(self, p: Parameter) -> None:
        name, kind = camel(p.name), type_of(self.api, p.type)
        if not p.is_optional or (self.creates and p.default):
            self.required.append(f"{kind} {name}")
            self.passed.append(f"&{name}")
            return
        self.optional.append(f"{kind}? {name} = null")
        fallback = ".GetValueOrDefault()" if p.is_nullable else f" ?? {default_of(self.api, p.type)}"
        self.before.append(f"var {name}Value = {name}{fallback};")
        self.passed.append(f"{name}.HasValue ? &{name}Value : null" if p.is_nullable else f"&{name}Value")

    def add_output(self, p: Parameter) -> None:
        name, kind = camel(p.name), type_of(self.api, p.type)
        self.required.append(f"{'out' if p.role == 'out' else 'ref'} {'bool' if p.type == 'bool' else kind} {name}")
        if p.type == "bool":
            self.before.append(f"var {name}Value = default(Bool);")
            self.passed.append(f"&{name}Value")
            self.after.append(f"{name} = {name}Value;")
            return
        self.before += [f"{name} = default({kind});"] * (p.role == "out")
        self.scopes.append(f"fixed ({kind}* {name}Pinned = &{name})")
        self.passed.append(f"{name}Pinned")

    def add_array(self, p: Parameter) -> None:
        name, kind = camel(p.name), type_of(self.api, p.type)
        span = f"{'ReadOnlySpan' if p.role == 'list' else 'Span'}<{kind}>"
        self.declare(p, f"{span} {name}", f"default({span})")
        self.scopes.append(f"fixed ({kind}* {name}Pinned = &MemoryMarshal.GetReference({name}))")
        self.passed += [f"{name}Pinned", f"(UIntPtr){name}.Length"]
        if p.role in COUNTED_ROLES:
            self.before.append("var written = UIntPtr.Zero;")
            self.passed.append("&written")
            # An array that may be left out is filled as far as its shot says.
            self.required += ["out int count"] * (not p.is_optional)
            self.after += ["count = (int)written;"] * (not p.is_optional)

    def add_callbacks(self, holder: Parameter) -> None:
        name, kind = camel(holder.name), class_name(self.api.structs[holder.type])
        self.optional.append(f"{kind} callbacks = null")
        if self.creates:
            self.before.append(f"var kept = callbacks == null ? null : ({kind})callbacks.Keep();")
            self.before.append(f"if (kept != null) kept.Attach(ref {name}, kept.User);")
            self.after.append("if (kept != null) kept.GiveTo(created);")
        else:
            self.scopes.insert(0, "using (var loan = new Loan(callbacks))")
            self.attach = f"if (callbacks != null) callbacks.Attach(ref {name}, loan.User);"

    def lines(self) -> list[str]:
        f = self.f
        call = [self.attach] if self.holder and not self.creates else []
        call.append(f"result = Raw.{raw_name(f)}({', '.join(self.passed)});")
        scoped = [*self.scopes, "{", *indented(call), "}"] if self.scopes else call
        involved = [f.owner if f.has_self else None, *(p.type for p in f.parameters if p.role == "change")]
        may_call_back = (self.holder and not self.creates) or any(name in MAY_CALL_BACK for name in involved)
        raw_result = "IntPtr" if f.returns == "string" else native_type(self.api, f.returns)
        result = {"string": "Marshal.PtrToStringAnsi(result)", "bool": "result != 0"}.get(f.returns, "result")
        body = [*self.before, f"{raw_result} result;", *scoped, *self.after]
        body += ["Failures.Rethrow();"] * bool(may_call_back) + [f"return {result};"]
        returns = f.returns if f.returns in ("string", "bool") else raw_result
        declared = ", ".join(self.required + self.optional)
        head = f"public {'static ' * (not f.has_self)}{returns} {pascal(f.name.removesuffix('_f'))}({declared})"
        return [*summary(f.doc, [p.name for p in f.parameters]), *block(head, body)]


def methods(api: Api, functions: list[Function]) -> list[str]:
    """A `ref` cannot be optional, so such a method is there with it and without."""
    lines = []
    for f in functions:
        cursor = next((p for p in f.parameters if p.role == "inout" and p.is_nullable), None)
        if cursor:
            lines += Method(api, f, left_out=cursor.name).lines()
            f = replace(f, parameters=[replace(p, is_nullable=False) for p in f.parameters])
        lines += Method(api, f).lines()
    return lines


def classes(api: Api, o: Object, functions: list[Function]) -> list[str]:
    own = [f for f in functions if f.owner == o.name and f.name != "cancel_tick"]
    lines, base = [], class_of(api, o.is_a) if o.is_a else "NativeObject"
    if class_of(api, o.name) != o.unity:
        base, shared = class_of(api, o.name), [f for f in own if f.has_self and not f.is_own]
        own = [f for f in own if f not in shared]
        body = [f"internal {base}(IntPtr pointer) : base(pointer) {{ }}", "", *methods(api, shared)]
        lines += summary(f"What a {o.name} and a world have in common.")
        lines += block(f"public abstract unsafe partial class {base} : NativeObject", body)
    body = [f"internal {o.unity}(IntPtr pointer) : base(pointer) {{ }}", ""]
    body += [f"internal override void Destroy() {{ Raw.{pascal(o.name)}Destroy(handle); }}", "", *methods(api, own)]
    return [*lines, *summary(o.doc), *block(f"public sealed unsafe partial class {o.unity} : {base}", body)]


def generate(api: Api) -> str:
    functions = [f for f in api.functions if f.is_current and not f.is_only_c]
    constants = []
    for c in [c for c in api.constants if not any(f.c_name == c.name for f in functions)]:
        kind = "double" if c.type == "double" else "int" if c.type == "size_t" else "uint"
        constants += [*summary(c.doc), f"public const {kind} {pascal(c.name)} = {literal(api, c.type, c.value)};"]
    free = [*constants, "", *methods(api, [f for f in functions if f.owner is None])]
    lines = [*summary("The constants, and the calls that need no object."), *block("public static unsafe partial class Api", free)]
    return source_file(NAMESPACE, lines + [line for o in api.objects.values() for line in classes(api, o, functions)])


def generate_raw(api: Api) -> str:
    lines = [line for f in api.functions if f.is_current and (not f.is_only_c or f.name == "run_job") for line in raw_import(api, f)]
    for name in api.objects:
        lines += [*summary("Null is allowed."), imported(f"{name}_destroy")]
        lines += [f"public static extern void {pascal(name)}Destroy(IntPtr self);", ""]
    about = "The C functions as they are, on pointers and with nothing managed, for Burst. `self` is an object's `pointer`."
    return source_file(NAMESPACE, [*summary(about), *block("public static unsafe class Raw", lines)])
