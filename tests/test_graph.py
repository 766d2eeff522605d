"""The graph, what is worked out from it, and its exports."""

import copy
import io
import json
import os
from contextlib import suppress

import networkx as nx
import pytest

from graphwiki import BadRequestError, NotFoundError, Wiki
from graphwiki.graph.structure import betweenness, communities
from tests.support import paths, run, write_files

SMALL = {
    "a.md": "---\ntitle: Oven\ntags: [Hot]\nrelated: [b.md]\n---\n## Care\n\nUse the [Peel](b.md). It can take two trays, by FIFO.\n",
    "b.md": "# Peel\n\nA paddle, not a peeler.\n",
    "c.md": "# Tray\n\nFlat.\n",
    "can.md": "# CAN\n",
    "glossary.md": "**First in, first out (FIFO)**: See [c](c.md).\n",
    "_log.md": "Added the [Oven](a.md).\n",
}


def two_towns():
    """Two tight groups joined by one page, an index of everything, and a pair apart."""
    pages = {"index.md": ""}
    for town in ("north", "south"):
        for number in range(5):
            links = " ".join(
                f"[x](n{other}.md)" for other in range(5) if other != number and {number, other} != {3, 4}
            )
            pages[f"{town}/n{number}.md"] = f"# {town} {number}\n\nFrom here you can walk on to {links}\n"
    pages["ferry.md"] = "# Ferry\n\nIt sails from [here](north/n0.md). It lands [there](south/n0.md).\n"
    pages["index.md"] = "".join(f"- [x]({path})\n" for path in pages if path != "index.md")
    return pages | {"far/x.md": "# X\n\nNext to [y](y.md).", "far/y.md": "# Y\n"}


def test_nodes_and_edges_have_their_kinds(open_wiki):
    graph = open_wiki(SMALL).graph
    term = "term:First in, first out"
    assert {node: graph.nodes[node]["kind"] for node in ("a.md", "tag:hot", "heading:a.md#Care", term)} == {
        "a.md": "page", "tag:hot": "tag", "heading:a.md#Care": "heading", term: "term",
    }  # fmt: skip
    assert {target: edge["kinds"] for target, edge in graph["a.md"].items()} == {
        "b.md": ("related", "link", "mention"),
        "c.md": ("mention",),
        term: ("mention",),
        "tag:hot": ("tag",),
        "heading:a.md#Care": ("contains",),
    }
    assert graph["a.md"]["b.md"] == {
        "kind": "related",
        "kinds": ("related", "link", "mention"),
        "weight": 2.5,
    }
    assert (graph["glossary.md"][term]["kind"], graph[term]["c.md"]["kind"]) == ("defines", "link")
    assert graph.degree("_log.md") == 0
    assert set(graph.in_edges) == set(graph.out_edges)


def test_the_graph_is_frozen_but_its_copies_are_ordinary(open_wiki):
    graph = open_wiki(SMALL).graph
    assert nx.is_frozen(graph)
    with pytest.raises(nx.NetworkXError):
        graph["a.md"]["c.md"]["weight"] = 9
    for other in (graph.copy(), graph.to_undirected(), nx.DiGraph(copy.deepcopy(graph))):
        other["a.md"]["c.md"]["weight"] = 9
        assert other["a.md"]["term:First in, first out"]["weight"] == 0.5


def test_links_and_backlinks_leave_out_mentions_and_logs(open_wiki):
    wiki = open_wiki(SMALL)
    assert (wiki.links("Oven"), wiki.backlinks("a.md"), wiki.backlinks("c.md")) == (
        ["b.md"],
        [],
        ["glossary.md"],
    )


def test_related_pages_for_a_term_a_tag_and_a_phrase(open_wiki):
    wiki = open_wiki(SMALL)
    first = next(each for each in wiki.related("FIFO") if each.path == "a.md")
    assert (first.path, first.why, first.heading, first.sentence) == (
        "a.md",
        "mentions it",
        "Care",
        "It can take two trays, by FIFO.",
    )
    assert [(each.path, each.why) for each in wiki.related("hot")] == [("a.md", "is tagged with it")]
    assert paths(wiki.related("a paddle")) == ["b.md"]
    with pytest.raises(NotFoundError) as raised:
        wiki.related("Ovenn")
    assert raised.value.suggestions == ["a.md"]


def test_connectivity_finds_the_shape(open_wiki):
    shape = open_wiki(two_towns()).connectivity
    assert [cluster.name.partition(":")[0] for cluster in shape.clusters[:2]] in (
        ["north", "south"],
        ["south", "north"],
    )
    assert set(paths(shape.central[:2])) == {"north/n0.md", "south/n0.md"}
    assert shape.bridges[0].path == "ferry.md"
    assert [island.pages for island in shape.islands] == [("far/y.md", "far/x.md")]
    assert (shape.depths["ferry.md"], "far/x.md" in shape.depths) == (1, False)
    assert (shape.missing_links[0].source, shape.missing_links[0].target) == ("north/n3.md", "north/n4.md")
    assert shape.section_links["north", "north"] == 18


def test_clusters_are_the_same_in_every_process():
    reports = {
        run("info", "--sample", "--format", "json", env=os.environ | {"PYTHONHASHSEED": seed}).stdout
        for seed in "12"
    }
    assert len(reports) == 1
    assert len(json.loads(reports.pop())["clusters"]) > 1


def test_an_index_page_is_no_short_cut(open_wiki):
    wiki = open_wiki(two_towns())
    best = wiki.path("north/n1.md", "south/n1.md")[0]
    assert [hop.target for hop in best] == ["north/n0.md", "ferry.md", "south/n0.md", "south/n1.md"]
    assert [(hop.is_reversed, hop.sentence) for hop in best[1:3]] == [
        (True, "It sails from here."),
        (False, "It lands there."),
    ]
    assert wiki.path("ferry.md", "far/x.md") == []


def test_graphml_and_json_read_back(sample):
    from_graphml = nx.read_graphml(io.BytesIO(sample.export("graphml").encode()))
    from_json = nx.node_link_graph(json.loads(sample.export("json")), edges="edges")
    for graph in (from_graphml, from_json):
        assert dict(graph.nodes.data("kind")) == dict(sample.graph.nodes.data("kind"))
        assert set(graph.edges.data("weight")) == set(sample.graph.edges.data("weight"))


def test_export_keeps_chosen_kinds_or_a_neighbourhood(open_wiki):
    wiki = open_wiki(SMALL)

    def edges(**choice):
        return {(edge["source"], edge["target"]) for edge in json.loads(wiki.export(**choice))["edges"]}

    assert edges(kinds=["link"]) == {("a.md", "b.md"), ("glossary.md", "c.md")}
    assert edges(kinds=["page", "tag"], around="Peel", hops=2) == {
        ("a.md", "b.md"),
        ("a.md", "c.md"),
        ("a.md", "tag:hot"),
    }
    with pytest.raises(BadRequestError, match="Unknown kind"):
        wiki.export(kinds=["pages"])


def test_titles_stay_text_in_mermaid_graphml_and_jupyter(open_wiki):
    wiki = open_wiki(
        {
            "a.md": "---\ntitle: 'a\"] --> b'\n---\nsaffron [x](b.md)",
            "b.md": '---\ntitle: "</script><img onerror=x> \\e"\n---\n',
        }
    )
    assert wiki.export("mermaid", ["link"]).split("\n") == [
        "flowchart LR",
        '  n0["a#34;#93; --#62; b"]',
        '  n1["#60;/script#62;#60;img onerror#61;x#62; #65533;"]',
        "  n0 --> n1",
    ]
    assert nx.parse_graphml(wiki.export("graphml")).nodes["a.md"]["title"] == 'a"] --> b'
    assert "&lt;/script&gt;&lt;img" in wiki.search("saffron")._repr_html_()


def test_repeated_headings_are_apart_and_a_link_to_an_anchor_reaches_its_heading(open_wiki):
    graph = open_wiki(
        {"a.md": "## Reset\n## Reset\n[up](#reset)", "b.md": "[x](a.md#reset-1) [y](a.md#gone)"}
    ).graph
    assert {node: edge["kinds"] for node, edge in graph["a.md"].items()} == {
        "heading:a.md#Reset": ("link", "contains"),
        "heading:a.md#Reset (2)": ("contains",),
    }
    assert set(graph["b.md"]) == {"a.md", "heading:a.md#Reset (2)"}
    assert graph.nodes["heading:a.md#Reset (2)"] == {"kind": "heading", "title": "Reset", "line": 2}


def test_mentions_fade_as_a_name_is_used_more_and_their_sum_still_grows(make_wiki):
    wiki, weights = Wiki.open(root := make_wiki({"c.md": "# Container"})), {}
    for count in (20, 100, 200, 201, 400):
        write_files(root, {f"p{number}.md": "A container." for number in range(count)})
        wiki = wiki.refresh()
        weights[count] = wiki.graph["p0.md"]["c.md"]["weight"]
        assert paths(wiki.connectivity.central) == ["c.md"]
        # Adding a link for each would be noise.
        assert (
            len(wiki.lint("unlinked-mention"))
            == len(wiki.connectivity.missing_links)
            == count * (count <= 200)
        )
    assert 0.5 == weights[20] > weights[100] > weights[200] > weights[201] > 0.99 * weights[200]
    assert (totals := [count * weight for count, weight in weights.items()]) == sorted(totals)


def test_nothing_that_a_caller_does_changes_a_later_answer(open_wiki):
    def answers():
        shape = wiki.connectivity
        lists = [
            shape.central,
            shape.clusters,
            shape.bridges,
            shape.islands,
            shape.missing_links,
            wiki.lint(),
            wiki.pages(),
            wiki.links("ferry.md"),
        ]
        mappings = [
            shape.centrality,
            shape.cluster_of,
            shape.depths,
            shape.section_links,
            *shape.cluster_links.values(),
            wiki.pages().subsections,
        ]
        info, graph = wiki.info(), wiki.graph
        return [
            *lists,
            *mappings,
            info.sections,
            info.types,
            wiki.settings.synonyms,
            graph.graph,
            graph.nodes["ferry.md"],
            graph["far/x.md"]["far/y.md"],
        ]

    wiki = open_wiki(two_towns(), synonyms={"a": "b"})
    before = copy.deepcopy((answers(), wiki.export()))
    for answer in answers():
        for change in (
            lambda each: each.clear(),
            lambda each: each.__ior__({"weight": 9}),
            lambda each: each.popitem(),
        ):
            with suppress(TypeError, AttributeError, KeyError, nx.NetworkXError):
                change(answer)
    assert (answers(), wiki.export()) == before


def test_search_related_pages_and_paths_read_the_networkx_graph(open_wiki, monkeypatch):
    wiki = open_wiki({"a.md": "Saffron is dear. Keep it in the [pantry](b.md).", "b.md": "# Store"})
    assert (paths(wiki.search("saffron")), len(wiki.related("b.md")), len(wiki.path("a.md", "b.md"))) == (
        ["a.md", "b.md"],
        1,
        1,
    )
    monkeypatch.setattr(nx.DiGraph, "add_edges_from", lambda *arguments, **attributes: None)
    assert (paths(wiki.search("saffron")), len(wiki.related("b.md")), len(wiki.path("a.md", "b.md"))) == (
        ["a.md"],
        0,
        0,
    )


@pytest.mark.parametrize("seed", range(3))
def test_clusters_and_betweenness_agree_with_networkx(seed):
    graph = nx.planted_partition_graph(6, 20, 0.3, 0.02, seed=seed)
    found = communities([dict.fromkeys(graph[node], 1.0) for node in graph])
    theirs = nx.community.louvain_communities(graph, seed=seed)
    assert nx.community.modularity(graph, found) > nx.community.modularity(graph, theirs) - 0.02
    expected = {node: score for node, score in nx.betweenness_centrality(graph).items() if score}
    assert betweenness([list(graph[node]) for node in graph], 10**9) == pytest.approx(expected)
