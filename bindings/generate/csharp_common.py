"""What the generators of both C# namespaces share."""

import re
from collections.abc import Collection
from xml.sax.saxutils import escape

from model import Enum, camel, pascal
from text import NOTICE, indented, with_names, wrapped

PRIMITIVES = {"double": "double", "float": "float", "uint8_t": "byte", "uint16_t": "ushort", "int32_t": "int", "uint32_t": "uint"}
PRIMITIVES |= {"uint64_t": "ulong", "size_t": "UIntPtr", "bool": "Bool", "void": "void", "void*": "IntPtr", "const_void*": "IntPtr"}


def imported(c_name: str) -> str:
    return f'[DllImport(Native.Library, EntryPoint = "deadeye_{c_name}", CallingConvention = CallingConvention.Cdecl)]'


def in_csharp_names(text: str, parameters: Collection[str] = ()) -> str:
    return with_names(text, lambda name: camel(name) if name in parameters else pascal(name))


def summary(text: str, parameters: Collection[str] = ()) -> list[str]:
    marked = re.sub(r"`([^`]+)`", r"<c>\1</c>", escape(in_csharp_names(text, parameters)))
    lines = wrapped(f"<summary>{marked}</summary>", len("        /// "))
    return [f"/// {line}" for line in lines] if text else []


def block(head: str, lines: list[str]) -> list[str]:
    body = lines[:-1] if lines[-1:] == [""] else lines
    return [head, "{", *indented(body), "}", ""]


def enum(e: Enum) -> list[str]:
    values = [line for value, doc in e.values.items() for line in [*summary(doc), f"{pascal(value)},"]]
    return [*summary(e.doc), *block(f"public enum {pascal(e.name)}", values)]


def source_file(namespace: str, lines: list[str], usings: Collection[str] = ()) -> str:
    top = [f"// {NOTICE}", "using System;", "using System.Runtime.InteropServices;", *usings, ""]
    return "\n".join(top + block(f"namespace {namespace}", lines))
