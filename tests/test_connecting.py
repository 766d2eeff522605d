"""Client entries, several wikis in one server, and HTTP. Every request goes to a server started here."""

import http.client
import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from mcp import MCPError, StdioServerParameters

from tests.support import ERAS, connected, listening, run, write_files

TOKEN = "a-token-for-this-test"
SEARCH = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/call",
    "params": {"name": "search_wiki", "arguments": {"query": "putaway"}},
}


@pytest.mark.parametrize("client", ["claude-desktop", "claude-code", "cursor", "vscode"])
def test_each_printed_entry_starts_the_server_from_anywhere(client, tmp_path):
    write_files(tmp_path / "my wiki", {"a.md": "saffron"})
    printed = run("config", client, "-w", "my wiki", "--base-url", "https://example.com", cwd=tmp_path)
    entry = json.loads(printed.stdout)["servers" if client == "vscode" else "mcpServers"]["wiki"]
    assert "Merge this into" in printed.stderr
    assert entry.get("type") == ("stdio" if client == "vscode" else None)
    assert os.path.isabs(entry["command"])
    server = StdioServerParameters(
        command=entry["command"], args=entry["args"], env=entry["env"] | {"PATH": ""}, cwd=tmp_path.anchor
    )
    with connected(server) as session:
        assert "https://example.com/a.md" in session.call("search_docs", query="saffron")


def test_an_entry_is_ascii_and_the_add_command_keeps_the_environment(tmp_path, cache):
    root = write_files(tmp_path / "almacén", {"a.md": "x"})
    printed = run("config", "claude-code", "-w", root)
    assert printed.stdout.isascii()
    assert json.loads(printed.stdout)["mcpServers"]["wiki"]["args"][-1] == str(root)
    assert f"claude mcp add wiki --env GRAPHWIKI_CACHE_DIR={cache} -- " in printed.stderr


def test_claude_desktops_file_is_that_of_the_install_on_this_machine(tmp_path):
    env = os.environ | {"LOCALAPPDATA": str(tmp_path / "Local"), "APPDATA": str(tmp_path / "Roaming")}
    package, file = tmp_path / "Local/Packages/Claude_abc123", "Claude/claude_desktop_config.json"
    assert str(tmp_path / "Roaming" / file) in run("config", "claude-desktop", "--sample", env=env).stderr
    package.mkdir(parents=True)
    assert (
        str(package / "LocalCache/Roaming" / file)
        in run("config", "claude-desktop", "--sample", env=env).stderr
    )


def test_a_host_name_needs_a_token_on_loopback_too():
    result = run("serve", "--sample", "--http", "--port", "0", "--allow-host", "wiki.test")
    assert (result.returncode, "GRAPHWIKI_TOKEN" in result.stderr) == (2, True)


def test_several_wikis_stay_apart(serve, tmp_path):
    for name in ("v1", "v2"):
        write_files(
            tmp_path / name, {"a.md": f"saffron {name}", "graphwiki.toml": 'base_url = "https://example.com"'}
        )
    session = serve("-w", f"v1={tmp_path / 'v1'}", "-w", f"v2={tmp_path / 'v2'}")
    assert all(tool.input_schema["properties"]["wiki"]["enum"] == ["v1", "v2"] for tool in session.tools())
    assert [session.call("get_wiki_page", path="a.md", wiki=name) for name in (None, "v2")] == [
        "saffron v1",
        "saffron v2",
    ]
    assert "The wikis: v1, v2" in session.failure("lint_wiki", wiki="v3")
    uris = [resource.uri for resource in session.resources()]
    assert uris == [
        "wiki://overview", "wiki://entities-map", "https://example.com/a.md",
        "wiki://v2/overview", "wiki://v2/entities-map", "wiki://v2/page/a.md",
    ]  # fmt: skip
    assert [session.read(uri).split()[1] for uri in uris] == ["v1", "v1:", "v1", "v2", "v2:", "v2"]
    assert uris[-1] in session.call("search_docs", query="saffron", wiki="v2")
    with pytest.raises(MCPError):
        session.read("wiki://v3/page/a.md")


def test_several_wikis_need_names():
    assert "a name of its own" in run("serve", "-w", "one", "-w", "two").stderr


@pytest.fixture(scope="module")
def open_url():
    with listening("--sample") as url:
        yield url


@pytest.fixture(scope="module")
def guarded_url():
    with listening("--sample", "--allow-host", "wiki.test", GRAPHWIKI_TOKEN=TOKEN) as url:
        yield url


def post(url, message=SEARCH, **headers):
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream", **headers}
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        connection.request("POST", "/mcp", json.dumps(message), headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


@pytest.mark.parametrize("era", ERAS)
def test_a_real_client_works_over_http(open_url, era):
    assert open_url.startswith("http://127.0.0.1:")
    with connected(open_url, mode=era) as session:
        assert "Picking Dedicated Location" in session.call("get_glossary_term", term="PDL")
        assert len(session.resources()) == 42


def test_fifty_clients_at_once_need_no_session(open_url):
    with ThreadPoolExecutor(50) as pool:
        replies = list(pool.map(post, [open_url] * 50))
    assert {
        (status, "concepts/putaway.md" in body, headers["Mcp-Session-Id"])
        for status, body, headers in replies
    } == {(200, True, None)}


def test_foreign_hosts_origins_and_oversized_bodies_are_refused(open_url):
    assert post(open_url, Host="wiki.test")[0] == 421
    assert post(open_url, Origin="https://wiki.test")[0] == 403
    assert post(open_url, SEARCH | {"padding": "x" * 300_000})[0] == 413


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": f"Basic {TOKEN}"}, 401),
        ({"Authorization": f"Bearer {TOKEN}"}, 200),
        ({"Authorization": f"Bearer {TOKEN}", "Host": "wiki.test"}, 200),
        ({"Authorization": f"Bearer {TOKEN}", "Host": "other.test"}, 421),
    ],
)
def test_a_token_and_the_allowed_hosts_are_checked(guarded_url, headers, status):
    assert post(guarded_url, **headers)[0] == status


@pytest.mark.parametrize(
    ("arguments", "env"), [([], {"GRAPHWIKI_TOKEN": TOKEN}), (["--allow-host", "wiki.test"], {})]
)
def test_another_host_is_refused_before_listening(arguments, env):
    # A loopback address that is not one of the usual names, so that a fault here would open nothing.
    result = run("serve", "--sample", "--http", "--host", "127.0.0.2", *arguments, env=os.environ | env)
    assert result.returncode == 2
    assert "GRAPHWIKI_TOKEN" in result.stderr
