"""Prints a line for each public C++ declaration, with its types and defaults. It does not use the bindings' generator."""

import re
import subprocess
from pathlib import Path

from clang import cindex

INCLUDE = Path(__file__).resolve().parents[3] / "include"
Kind = cindex.CursorKind
RECORDS = (Kind.STRUCT_DECL, Kind.CLASS_DECL, Kind.CLASS_TEMPLATE, Kind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION)
FUNCTIONS = (Kind.FUNCTION_DECL, Kind.FUNCTION_TEMPLATE, Kind.CXX_METHOD, Kind.CONSTRUCTOR, Kind.CONVERSION_FUNCTION)
OTHERS = (Kind.VAR_DECL, Kind.TYPE_ALIAS_DECL, Kind.TYPE_ALIAS_TEMPLATE_DECL, Kind.CXX_BASE_SPECIFIER)
HIDDEN = (cindex.AccessSpecifier.PRIVATE, cindex.AccessSpecifier.PROTECTED)
# Their values are meant to rise.
VERSIONS = ("simulation_version", "format_version")


def source_of(start, end):
    text = Path(start.file.name).read_bytes()[start.offset : end.offset].decode()
    return " ".join(re.sub(r"//.*|DEADEYE_[A-Z]+|\[\[\w+\]\]", "", text).split())


def declaration(cursor):
    """Its source, without a function's body. A field is read from its name on, since two may share a statement."""
    if cursor.kind == Kind.FIELD_DECL:
        return f"{cursor.type.spelling} {source_of(cursor.location, cursor.extent.end)}"
    bodies = [child.extent.start for child in cursor.get_children() if child.kind == Kind.COMPOUND_STMT]
    return source_of(cursor.extent.start, bodies[0] if bodies else cursor.extent.end)


def lines_of(scope, name):
    fields = 0
    for cursor in scope.get_children():
        if cursor.access_specifier in HIDDEN:
            continue
        if cursor.kind in RECORDS or cursor.kind == Kind.ENUM_DECL:
            yield from lines_of(cursor, f"{name}::{cursor.spelling}")
        elif cursor.kind == Kind.ENUM_CONSTANT_DECL:
            yield f"{name}: {cursor.spelling} = {cursor.enum_value}"
        elif cursor.kind == Kind.FIELD_DECL:
            # Initialisers depend on the order.
            yield f"{name}: field {fields:02}: {declaration(cursor)}"
            fields += 1
        elif cursor.spelling in VERSIONS:
            yield f"{name}: {cursor.type.spelling} {cursor.spelling}"
        elif cursor.kind in FUNCTIONS + OTHERS:
            yield f"{name}: {declaration(cursor)}"


if __name__ == "__main__":
    own_headers = subprocess.check_output(["clang++-19", "-print-resource-dir"], text=True).strip()
    unit = cindex.Index.create().parse(INCLUDE / "deadeye/deadeye.hpp", ["-std=c++20", f"-I{INCLUDE}", "-resource-dir", own_headers])
    assert not list(unit.diagnostics), list(unit.diagnostics)
    for namespace in unit.cursor.get_children():
        if namespace.kind == Kind.NAMESPACE and namespace.spelling == "deadeye":
            for line in lines_of(namespace, "deadeye"):
                print(line.removeprefix("deadeye::"))
