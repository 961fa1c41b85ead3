"""The script blocks of a Vue or Svelte component, which are parsed as TypeScript."""

import re

_SCRIPT = re.compile(rb"""^(?:\xef\xbb\xbf)?<script\b(?:"[^"]*+"|'[^']*+'|[^>"'])*+>""", re.M)
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def scripts_only(data: bytes) -> bytes:
    """The text with all else blanked out, so that every offset stays as it is."""
    kept, position = bytearray(data.translate(_BLANKS)), 0
    while (tag := _SCRIPT.search(data, position)) and (
        position := data.find(b"</script>", tag.end())
    ) >= 0:
        kept[tag.end() : position] = data[tag.end() : position]
    return bytes(kept)


def rows_outside(data: bytes) -> set[int]:
    """The rows that have markup or styles on them."""
    pairs = zip(data.split(b"\n"), scripts_only(data).split(b"\n"), strict=True)
    return {row for row, (line, kept) in enumerate(pairs) if line.strip() != kept.strip()}
