"""Fails if the second header takes back anything that the first declares.

It may add functions and constants, and values at the end of enums. With another soname it may add fields at the end of
structs too. With --same-soname first, it only tells by its status whether the two have one soname.
"""

import re
import sys
from pathlib import Path


def declarations(header: str) -> dict[str, list[str]]:
    """Each declaration's parts, in order: the values of an enum, the fields of a struct, or else its one text."""
    code = re.sub(r"//.*", "", header)
    found = {f"constant {name}": [value] for name, value in re.findall(r"#define (\w+) (.+)", code)}
    del found["constant THRONG_VERSION"]
    code = " ".join(re.sub(r'(?m)^ *(#|: |extern "C"|\} +$).*', "", code).split())
    for name, body in re.findall(r"enum (\w+) \{(.*?)\}", code):
        found[f"enum {name}"] = re.findall(r"\w[^,]*", body)
    for body, name in re.findall(r"struct \{(.*?)\} (\w+)", code):
        found[f"struct {name}"] = re.findall(r"\w[^;]*", body)
    for statement in map(str.strip, re.sub(r"(enum \w+|typedef struct) \{.*?\}[^;]*;", "", code).split(";")):
        # The names of parameters are no part of it.
        found[re.sub(r" ?\w+(?=(\[\d+\])?(,|\)$))", "", statement)] = []
    return found


def soname(header: str) -> tuple[int, int]:
    """As capi/install has it: the major version, and before 1.0 the minor too."""
    major, minor = divmod(int(re.findall(r"#define THRONG_VERSION (\d+)", header)[0]) // 1000, 1000)
    return major, 0 if major else minor


def main(released: str, present: str) -> None:
    ours, has_same_soname = declarations(present), soname(released) == soname(present)
    faults = []
    for name, parts in declarations(released).items():
        if name not in ours or ours[name][: len(parts)] != parts:
            faults.append(f"error: `{name}` was released, and has changed or gone")
        elif has_same_soname and name.startswith("struct ") and ours[name] != parts:
            faults.append(f"error: `{name}` has grown, which needs a version with another soname")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    before, now = (Path(path).read_text(encoding="utf-8") for path in sys.argv[-2:])
    if sys.argv[1] == "--same-soname":
        sys.exit(soname(before) != soname(now))
    main(before, now)
