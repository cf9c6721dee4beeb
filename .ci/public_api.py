"""Prints the public API that rustdoc's pages under a folder show, as sorted lines that begin with an item's path.

It reads the HTML because rustdoc's JSON has no fields or methods for what a crate re-exports from another.
"""

import html
import re
import sys
from pathlib import Path

HEADING = re.compile(r'<(pre class="rust item-decl"|h[34] class="code-header")>(.*?)</(?:pre|h[34])>', re.S)
AUTO_TRAIT = re.compile(r"\b(Send|Sync|Unpin) for ")
# The model's documentation leaves its serde and schemars traits out of the API.
UNPROMISED = re.compile(r"\bStructuralPartialEq for |^throng::model::.*\b(Serialize|Deserialize<'de>|JsonSchema) for ")
# The methods of another project's type change with its releases, not with ours.
FOREIGN = re.compile(r"^throng::model::IndexMap: (?!pub struct )")
# A type that throng re-exports is linked to its page in throng.
INTERNAL_LINK = re.compile(r'href="[./]*(throng_\w+/[^"]*)"')


def text(markup: str) -> str:
    markup = re.sub(r"<summary.*?</summary>", "", markup, flags=re.S).replace("</div>", " ").replace("<div", " <div")
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).replace("ⓘ", "").split())


def declarations(page: str) -> list[str]:
    """The markup of each line of an item, of its methods, and of the heads of its traits."""
    own, _, automatic = page.split('id="blanket-implementations"')[0].partition('id="synthetic-implementations"')
    inherent, _, traits = own.partition('id="trait-implementations"')
    found: list[str] = []
    for tag, markup in HEADING.findall(inherent):
        found += markup.splitlines() if tag.startswith("pre") else [markup]
    found += [markup for tag, markup in HEADING.findall(traits) if tag.startswith("h3")]
    return found + [markup for _, markup in HEADING.findall(automatic) if AUTO_TRAIT.search(text(markup))]


def main(root: Path) -> None:
    listing = set()
    for file in root.rglob("*.*.html"):
        path = "::".join([*file.relative_to(root.parent).parent.parts, file.name.split(".")[1]])
        for markup in declarations(file.read_text(encoding="utf-8")):
            line = f"{path}: {text(markup)}"
            if text(markup) in ("", "}") or UNPROMISED.search(line) or FOREIGN.match(line):
                continue
            if leak := INTERNAL_LINK.search(markup):
                sys.exit(f"error: `{line}` has a type that users cannot name: {leak[1]}")
            listing.add(line)
    print("\n".join(sorted(listing)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
