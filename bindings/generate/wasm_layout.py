"""Where the members of the C structs lie in WebAssembly's 32-bit memory, and the bytes of their defaults."""

import struct

from model import Api

SIZES = {"double": 8, "uint64_t": 8, "uint16_t": 2, "uint8_t": 1}


def aligned(offset: int, alignment: int = 8) -> int:
    return -(-offset // alignment) * alignment


class Layout:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.offsets: dict[str, dict[str, int]] = {}
        self.sizes, self.alignments = dict(SIZES), dict(SIZES)
        for s in api.structs.values():
            offsets, end = self.offsets.setdefault(s.c_name, {}), 0
            for member in s.members:
                offsets[member.name] = aligned(end, self.alignments.get(member.type, 4))
                end = offsets[member.name] + self.size(member.type) * (member.length or 1)
            self.alignments[s.c_name] = max(self.alignments.get(member.type, 4) for member in s.members)
            self.sizes[s.c_name] = aligned(end, self.alignments[s.c_name])

        self.templates: dict[str, int] = {}
        """Where each struct is in the block that holds the defaults of them all."""
        self.templates_size = 0
        for s in api.structs.values():
            if s.is_current:
                self.templates[s.c_name] = self.templates_size
                self.templates_size += aligned(self.sizes[s.c_name])

    def size(self, name: str) -> int:
        return self.sizes.get(name, 4)

    def template_words(self) -> dict[int, int]:
        """The 32-bit words of that block that are not zero, by their offsets."""
        block = bytearray(self.templates_size)
        for name, start in self.templates.items():
            for path, value in self.api.structs[name].defaults.items():
                offset, kind = start, name
                for step in path:
                    offset += self.offsets[kind][step]
                    kind = next(field.type for field in self.api.structs[kind].fields if field.name == step)
                form = {"double": "<d", "uint64_t": "<Q"}.get(kind, "<I")
                struct.pack_into(form, block, offset, value if kind == "double" else int(value))
        return {4 * i: word for i, (word,) in enumerate(struct.iter_unpack("<I", block)) if word}
