"""Reads the public C++ headers with libclang: their types, documentation and defaults, and every name in them."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from clang import cindex  # type: ignore[import]

ROOT = Path(__file__).resolve().parents[2]
COMPILE = ["-std=c++20", "-fsyntax-only", f"-I{ROOT}/include"]
Kind = cindex.CursorKind
RECORDS = (Kind.STRUCT_DECL, Kind.CLASS_DECL, Kind.CLASS_TEMPLATE, Kind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION)
FUNCTIONS = (Kind.FUNCTION_DECL, Kind.FUNCTION_TEMPLATE, Kind.CXX_METHOD)
SCALARS = {"double": "double", "float": "float", "bool": "bool", "int": "int32_t", "unsigned int": "uint32_t"}
SCALARS |= {"unsigned char": "uint8_t", "unsigned short": "uint16_t", "unsigned long": "uint64_t"}

Form = Literal["plain", "optional", "pointer", "span", "array", "callback"]


@dataclass
class CppField:
    name: str
    doc: str
    form: Form
    type: str
    """What the form holds: a C scalar's name, or the canonical spelling of an enum or a record."""
    length: int = 0
    """Of an array."""


@dataclass
class CppRecord:
    name: str
    canonical: str
    doc: str
    base: str | None
    fields: dict[str, CppField]
    flat_fields: dict[str, CppField]
    """Those of its 2D twin, if it has one."""


@dataclass
class CppEnum:
    name: str
    doc: str
    values: dict[str, str]
    """Each value's documentation, in order from 0."""


@dataclass
class CppConstant:
    name: str
    doc: str
    type: str


@dataclass
class Headers:
    records: dict[str, CppRecord] = field(default_factory=dict)
    enums: list[CppEnum] = field(default_factory=list)
    constants: list[CppConstant] = field(default_factory=list)
    docs: dict[str, str] = field(default_factory=dict)
    """Of every public name: `World`, `World::spawn`, `Event::time`, and for an overload `World::update(handle, body)`."""


def doc_of(cursor: Any) -> str:
    return " ".join(re.sub(r"^\s*///<?", "", cursor.raw_comment or "", flags=re.M).split())


def parse(source: str) -> Any:
    """The translation unit, with the compiler's own folder of headers, which libclang does not find by itself."""
    own = subprocess.check_output(["clang++-19", "-print-resource-dir"], text=True).strip()
    text = f"#include <deadeye/deadeye.hpp>\nnamespace deadeye {{ {source} }}"
    unit = cindex.Index.create().parse("probe.cpp", [*COMPILE, f"-resource-dir={own}"], [("probe.cpp", text)])
    if errors := [str(said) for said in unit.diagnostics if said.severity >= said.Error]:
        raise ValueError("\n".join(errors))
    return unit


def declarations(unit: Any) -> Iterator[Any]:
    for namespace in unit.cursor.get_children():
        if namespace.kind == Kind.NAMESPACE and namespace.spelling == "deadeye":
            yield from namespace.get_children()


def plain_name(spelling: str) -> str:
    """`World` for `BasicWorld<V>`."""
    return re.sub(r"^(deadeye::)?(Basic)?|<.*", "", spelling)


def name_functions(prefix: str, cursors: list[Any]) -> dict[str, str]:
    """Overloads are told apart by their parameters' names, and where those agree by the first one's type."""

    def parameters(cursor: Any) -> list[Any]:
        return [child for child in cursor.get_children() if child.kind == Kind.PARM_DECL]

    def by_names(cursor: Any) -> str:
        return f"{cursor.spelling}({', '.join(p.spelling for p in parameters(cursor))})"

    def by_type(cursor: Any) -> str:
        return f"{cursor.spelling}({parameters(cursor)[0].type.spelling})"

    named = {}
    for cursor in cursors:
        others = [other for other in cursors if other is not cursor and other.spelling == cursor.spelling]
        name = by_names(cursor) if others else cursor.spelling
        if any(by_names(other) == name for other in others) and parameters(cursor):
            name = by_type(cursor)
        named[prefix + name] = doc_of(cursor)
    return named


def public_names(cursors: list[Any], prefix: str = "") -> dict[str, str]:
    """With their documentation. Operators, constructors and what says that it is no part of the API are left out."""
    shown = [c for c in cursors if c.access_specifier != cindex.AccessSpecifier.PRIVATE]
    shown = [c for c in shown if "Not part of the API" not in doc_of(c) and not c.spelling.startswith("operator")]
    names = name_functions(prefix, [c for c in shown if c.kind in FUNCTIONS and "<" not in c.spelling])
    for cursor in shown:
        name = prefix + plain_name(cursor.spelling)
        if cursor.kind in RECORDS and cursor.is_definition():
            names[name] = names.get(name) or doc_of(cursor)
            names |= public_names(list(cursor.get_children()), f"{name}::")
        elif cursor.kind in (Kind.FIELD_DECL, Kind.VAR_DECL, Kind.ENUM_DECL, Kind.CONCEPT_DECL):
            names[name] = doc_of(cursor)
        elif cursor.kind in (Kind.TYPE_ALIAS_DECL, Kind.TYPE_ALIAS_TEMPLATE_DECL) and not prefix:
            # `World2` and `Vec3f` are no names of their own.
            is_instance = cursor.kind == Kind.TYPE_ALIAS_DECL and cursor.underlying_typedef_type.spelling.startswith("Basic")
            names |= {} if is_instance else {name: doc_of(cursor)}
    return names


def field_of(cursor: Any, doc: str) -> CppField:
    def held(canonical: Any) -> str:
        spelling = canonical.get_canonical().spelling.removeprefix("const ")
        return "size_t" if "size_t" in cursor.type.spelling else SCALARS.get(spelling, spelling)

    whole = cursor.type.get_canonical()
    forms: dict[str, Form] = {"std::optional<": "optional", "std::span<": "span", "std::array<": "array"}
    for start, form in forms.items():
        if whole.spelling.startswith(start):
            length = int(re.findall(r"\d+", whole.spelling)[-1]) if form == "array" else 0
            return CppField(cursor.spelling, doc, form, held(whole.get_template_argument_type(0)), length)
    if whole.spelling.startswith("deadeye::Callback<"):
        return CppField(cursor.spelling, doc, "callback", whole.spelling)
    if whole.kind == cindex.TypeKind.POINTER and whole.get_pointee().kind == cindex.TypeKind.RECORD:
        return CppField(cursor.spelling, doc, "pointer", held(whole.get_pointee()))
    return CppField(cursor.spelling, doc, "plain", held(whole))


def fields_of(record_type: Any) -> dict[str, CppField]:
    """Fields that are declared together share their comment."""
    cursors = list(record_type.get_fields())
    shared = {cursor.extent.start.offset: doc_of(cursor) for cursor in cursors if doc_of(cursor)}
    return {c.spelling: field_of(c, doc_of(c) or shared.get(c.extent.start.offset, "")) for c in cursors}


def read_headers(wanted: list[str]) -> Headers:
    """`wanted` names the records to read in full, as C++ writes them: `Flight`, or `AimBatch<double>`."""
    cursors = list(declarations(parse("")))
    headers = Headers(docs=public_names(cursors))
    bases = {}
    for cursor in cursors:
        if cursor.kind == Kind.ENUM_DECL:
            values = {value.spelling: doc_of(value) for value in cursor.get_children() if value.kind == Kind.ENUM_CONSTANT_DECL}
            headers.enums.append(CppEnum(cursor.spelling, doc_of(cursor), values))
        elif cursor.kind == Kind.VAR_DECL:
            headers.constants.append(CppConstant(cursor.spelling, doc_of(cursor), field_of(cursor, "").type))
        for child in cursor.get_children() if cursor.kind in RECORDS else []:
            if child.kind == Kind.CXX_BASE_SPECIFIER:
                bases[plain_name(cursor.spelling)] = plain_name(child.type.spelling)

    # A template has fields of known types only once it is instantiated.
    aliases = {cursor.spelling for cursor in cursors}
    probed = wanted + [f"{name}2" for name in wanted if f"{name}2" in aliases]
    source = "".join(f"using probe{i} = {name}; static_assert(sizeof({name}) > 0);" for i, name in enumerate(probed))
    probes = [cursor for cursor in declarations(parse(source)) if re.fullmatch(r"probe\d+", cursor.spelling)]
    types = {name: cursor.underlying_typedef_type.get_canonical() for name, cursor in zip(probed, probes, strict=True)}
    for name in wanted:
        flat = fields_of(types[f"{name}2"]) if f"{name}2" in types else {}
        doc = headers.docs.get(plain_name(name), "")
        headers.records[name] = CppRecord(name, types[name].spelling, doc, bases.get(name), fields_of(types[name]), flat)
    return headers


def printed_by(source: str, *flags: str) -> list[str]:
    """The lines that a C++ program prints."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["clang++-19", "-std=c++20", *flags, f"-I{ROOT}/include", "-x", "c++", "-", "-o", f"{folder}/program"]
        subprocess.run(command, input=source, text=True, check=True)
        return subprocess.check_output([f"{folder}/program"], text=True).splitlines()


def evaluate(expressions: list[str]) -> list[float]:
    """The values of C++ expressions, such as `Flight{}.tick_rate`. The headers alone must be enough to link them."""
    prints = "".join(f'std::printf("%a\\n", static_cast<double>({expression}));\n' for expression in expressions)
    source = f"#include <cstdio>\n#include <deadeye/deadeye.hpp>\nusing namespace deadeye;\nint main() {{\n{prints}}}\n"
    return [float.fromhex(line) for line in printed_by(source, "-w")]
