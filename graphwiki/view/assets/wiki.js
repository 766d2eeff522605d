// The wiki as payload.py wrote it. Pages come in order of centrality, the highest first.

const wiki = JSON.parse(byId("wiki").textContent);
const { palette, grey, red } = wiki.colours;
const isLink = (edge) => edge.kinds[0] !== "mention";
const unclustered = { name: "In no cluster", links: [] };
const clusters = [...wiki.clusters, unclustered];
const pageAt = new Map(wiki.pages.map((page) => [page.path, page]));
const clusterCalled = new Map(clusters.map((cluster) => [cluster.name, cluster]));
const sectionColours = new Map(
  [...tally(wiki.pages.map((page) => page.section)).keys()].map((name, place) => [name, palette[place] ?? grey]),
);

clusters.forEach((cluster, place) => {
  const colour = cluster === unclustered ? grey : palette[place % palette.length];
  Object.assign(cluster, { id: `cluster ${place}`, colour, pages: [] });
});
wiki.pages.forEach((page, id) => {
  Object.assign(page, { id, cluster: clusters[page.cluster] ?? unclustered, inbound: [], findings: [] });
  page.cluster.pages.push(page);
});
for (const source of wiki.pages) {
  source.edges = source.edges.map(([target, kinds]) => {
    const edge = { source, target: wiki.pages[target], kinds };
    edge.target.inbound.push(edge);
    return edge;
  });
}
for (const finding of wiki.findings) {
  if (finding.level !== "note") pageAt.get(finding.path)?.findings.push(finding);
}
const linkCount = wiki.pages.reduce((sum, page) => sum + page.edges.filter(isLink).length, 0);
