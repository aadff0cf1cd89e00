"""Write what the docs derive from the code: the config's reference and schema, and the rule graph.

Run it from the top of a checkout. The graph needs Graphviz.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from co2cast.config.study import Config

ROOT = Path(__file__).resolve().parents[1]
MARK = "<!-- docs/generate.py writes the rest of this page. -->\n"
BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


def generated() -> dict[Path, str]:
    """Return the text of each generated file."""
    schema = Config.model_json_schema()
    page = ROOT / "docs/config.md"
    introduction = page.read_text(encoding="utf-8").partition(MARK)[0]
    tables = "\n".join(reference(schema, "", schema["$defs"], {}))
    return {
        page: introduction + MARK + tables + "\n",
        ROOT / "workflow/config.schema.json": json.dumps(schema, indent=1) + "\n",
    }


def reference(block: dict, path: str, blocks: dict, seen: dict[str, str]) -> Iterator[str]:
    """Yield a block's table, and then those of the blocks inside it. Nothing appears twice."""
    yield f"\n## {f'`{path}`' if path else 'Top level'}\n\n{one_line(block['description'])}\n"
    if "kinds" in block:
        yield "\n".join(block["kinds"]) + "\n"
    yield "| Key | Default | Meaning |\n|---|---|---|"
    inner, repeated = [], []
    for key, field in block["properties"].items():
        kinds = [blocks[name.rpartition("/")[2]] for name in search(field, "$ref")]
        nested = merged(kinds) if len(kinds) > 1 else next(iter(kinds), {})
        field = {"description": nested.get("description")} | field
        row = f"| `{key}` | {default(field, key in block.get('required', []))} | {meaning(field)} |"
        if seen.setdefault(row, path) != path:
            repeated.append((key, seen[row]))
            continue
        yield row
        named = ".<name>" * len(list(search(field, "additionalProperties")))
        here = f"{path.removeprefix('studies.<name>')}.{key}{named}".lstrip(".")
        if nested and seen.setdefault(repr(nested), here) == here:
            inner.append((nested, here))
    if repeated:
        keys = ", ".join(f"`{key}`" for key, _ in repeated)
        yield f"| {keys} | | As in `{repeated[0][1]}`. |"
    for nested_block, here in inner:
        yield from reference(nested_block, here, blocks, seen)


def merged(kinds: list[dict]) -> dict:
    """Describe the kinds of a union as one block, and say which keys each of them needs."""
    shared = set.intersection(*(set(kind.get("required", [])) for kind in kinds))
    lines = [
        f"- {one_line(kind['description'])} It needs "
        + (", ".join(f"`{key}`" for key in kind.get("required", [])) or "no key")
        + "."
        for kind in kinds
    ]
    properties: dict[str, dict] = {}
    for kind in kinds:
        properties |= {k: v for k, v in kind["properties"].items() if k not in properties}
    return {"kinds": lines, "description": "One of:", "properties": properties, "required": shared}


def default(field: dict, required: bool) -> str:
    value = field.get("default")
    if required:
        return "required"
    if "address" in field:
        return f"[download]({field['address']})"
    if value in (None, [], [None, None]) or isinstance(value, dict):
        return ""
    return f"`{json.dumps(value).replace(chr(34), '')}`"


def meaning(field: dict) -> str:
    text = one_line(field["description"])
    limits = [f"{sign} {bound:,}" for key, sign in BOUNDS.items() for bound in search(field, key)]
    limits += [
        f"at most {most}"
        for key in ("maxItems", "maxProperties")
        for most in search(field, key)
        if most > 2 and str(most) not in text
    ]
    choices = [choice for options in search(field, "enum") for choice in options]
    if any(f"`{choice}`" not in text for choice in choices):
        limits.append(", ".join(f"`{choice}`" for choice in choices))
    return text + (f" ({', '.join(dict.fromkeys(limits))})" if limits else "")


def search(node: Any, key: str) -> Iterator[Any]:
    """Yield every value under `key`, at any depth of a schema."""
    if isinstance(node, dict) and key in node:
        yield node[key]
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from search(child, key)


def one_line(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


def draw_rule_graph() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [Path(sys.executable).with_name("co2cast"), "run", "bundled", "--rulegraph"]
        graph = subprocess.check_output(command, cwd=folder)
    target = ROOT / "docs/images/rules.svg"
    subprocess.run(["dot", "-Tsvg", "-Grankdir=LR", "-o", target], input=graph, check=True)


if __name__ == "__main__":
    for file, content in generated().items():
        file.write_text(content, encoding="utf-8")
    draw_rule_graph()
