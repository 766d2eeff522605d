// The wiki as payload.py wrote it. Pages come in order of centrality, the highest first.
"use strict";

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const isLink = (edge) => edge.kinds[0] !== "mention";

const wiki = JSON.parse(byId("wiki").textContent);
const isLarge = wiki.pages.length > wiki.mostPagesDrawn;
const unclustered = { name: "In no cluster", links: [] };
const clusters = [...wiki.clusters, unclustered];

clusters.forEach((cluster, place) => Object.assign(cluster, { id: `cluster ${place}`, pages: [] }));
wiki.pages.forEach((page, id) => {
  page.id = id;
  page.cluster = clusters[page.cluster] ?? unclustered;
  page.cluster.pages.push(page);
  page.clusterName = page.cluster.name;
  page.isOrphan = page.findings.some(([rule]) => rule === "orphan");
  page.isBroken = page.findings.some(([rule]) => rule.startsWith("broken-"));
  page.inbound = [];
});
for (const source of wiki.pages) {
  source.edges = source.edges.map(([target, kinds, isFromIndex]) => {
    const edge = { source, target: wiki.pages[target], kinds, isFromIndex };
    edge.target.inbound.push(edge);
    return edge;
  });
}

/** Each distinct value with its count, the commonest first. */
function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return new Map([...counts].sort((a, b) => b[1] - a[1]));
}

/** Pages whose title or path has every word: whole titles first, then titles that start so. */
function findPages(text) {
  const query = text.trim().toLowerCase();
  const words = query.split(/\s+/);
  const ranks = [[], [], [], []];
  for (const page of wiki.pages) {
    const title = page.title.toLowerCase();
    const path = page.path.toLowerCase();
    const fits = [
      title === query || path === query,
      title.startsWith(query),
      words.every((word) => title.includes(word)),
      words.every((word) => title.includes(word) || path.includes(word)),
    ];
    ranks[fits.indexOf(true)]?.push(page);
  }
  return ranks.flat();
}
