"""Build the bundle, validate and unpack it with the official tool, and start it as its manifest says.

The argument is the folder in which npm installed `@anthropic-ai/mcpb`.
"""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

REPOSITORY = Path(__file__).resolve().parents[1]
NPM_FOLDER = Path(sys.argv[1])
FILL_IN_THE_MANIFEST = """
import { readFileSync } from "node:fs";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
const [extensionPath, picked] = process.argv.slice(1);
const manifest = JSON.parse(readFileSync(`${extensionPath}/manifest.json`, "utf8"));
const userConfig = JSON.parse(picked);
const options = { manifest, extensionPath, userConfig, systemDirs: {}, pathSeparator: "/" };
console.log(JSON.stringify(await getMcpConfigForManifest(options)));
"""
PAGES_THAT_NEED_WORKERS = 3_000


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), cwd=NPM_FOLDER, check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


async def call(unpacked: Path, picked: dict, tool: str, **arguments: object) -> str:
    script = ["node", "--input-type=module", "-e", FILL_IN_THE_MANIFEST]
    config = json.loads(run(*script, unpacked, json.dumps(picked, default=str)))
    server = StdioServerParameters(**config, env=dict(os.environ), cwd=os.sep)
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        async with Client(stdio_client(server, log)) as client:
            result = await client.call_tool(tool, arguments)
        log.seek(0)
        assert "graphwiki:" not in (logged := log.read()), logged
    assert not result.is_error, result
    return result.content[0].text


async def check(scratch: Path) -> None:
    bundle, unpacked = scratch / "graphwiki.mcpb", scratch / "Claude Extensions" / "graphwiki"
    mcpb = NPM_FOLDER / "node_modules" / ".bin" / "mcpb"
    run(sys.executable, "-S", REPOSITORY / "bundle" / "build.py", bundle)
    run(mcpb, "unpack", bundle, unpacked)
    run(mcpb, "validate", unpacked / "manifest.json")

    wiki = shutil.copytree(REPOSITORY / "wiki", scratch / "Almacén wiki")
    sources = (wiki / "raw").rename(scratch / "raw")
    for left_empty in ({}, {"sources": ""}, {"sources": []}):
        reply = await call(unpacked, {"wiki": wiki, **left_empty}, "get_glossary_term", term="PDL")
        assert "Picking Dedicated Location" in reply
    reply = await call(unpacked, {"wiki": wiki, "sources": sources}, "grep_wiki", pattern="blind")
    assert "../raw/counting-policy.md" in reply

    for number in range(PAGES_THAT_NEED_WORKERS):
        (wiki / f"{number}.md").write_text(f"# Page {number}\n\n" + "Some words. " * 200, "utf-8")
    assert "2999.md" in await call(unpacked, {"wiki": wiki}, "search_wiki", query="page 2999")
    print("ok: the bundle")


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    os.environ["GRAPHWIKI_CACHE_DIR"] = str(Path(folder, "cache"))
    os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)  # for uv, which the host supplies
    asyncio.run(check(Path(folder)))
