// What to draw for an address: nodes, the most important first, and edges.

const MOST_IN_A_PART = 150;
const MOST_CLUSTERS = 120;
const LINKS_PER_CLUSTER = 2;
const SWITCHES = ["related", "link", "mention", "index"];

function sceneOf(address) {
  const centre = pageAt.get(address.around);
  const cluster = clusterCalled.get(address.cluster);
  const inScope = centre ? neighbourhood(centre) : (cluster?.pages ?? wiki.pages);
  const switches = switchesOf(address, inScope, centre);
  const isJoined = new Set(centre ? neighbourhood(centre, switches) : inScope);
  const pages = inScope.filter((page) => page === centre || (isJoined.has(page) && passes(page, address)));
  const scene = { centre, cluster, inScope, pages, switches };
  if (!centre && !cluster && pages.length > wiki.mostPagesDrawn) return { ...scene, ...clusterScene(pages) };

  const isPartOfLarge = wiki.pages.length > wiki.mostPagesDrawn && (centre || cluster);
  const drawn = isPartOfLarge ? pages.slice(0, MOST_IN_A_PART) : pages;
  const { edges, hidden } = linesBetween(drawn, switches, centre);
  let status = `${counted(pages.length, "page")}.`;
  if (drawn.length < pages.length) {
    status = `The ${drawn.length} most central of ${status} Find or filter to see others.`;
  } else if (pages.length < inScope.length) {
    status = `${pages.length.toLocaleString("en")} of ${counted(inScope.length, "page")} pass the filters.`;
  }
  if (hidden) status += ` ${counted(hidden, "edge")} ${hidden === 1 ? "is" : "are"} hidden by the filters.`;
  return { ...scene, nodes: pageNodes(drawn, address.colour), edges, status };
}

/** Unless the address says otherwise, mentions are shown where links alone would join next to nothing. */
function switchesOf(address, pages, centre) {
  const within = new Set(pages);
  const own = centre ? [...centre.edges, ...centre.inbound] : pages.flatMap((page) => page.edges);
  const links = own.filter((edge) => isLink(edge) && within.has(edge.target));
  const usual = {
    related: true,
    link: true,
    mention: !links.length || 2 * linkCount < wiki.pages.length,
    index: links.length > 0 && links.every((edge) => edge.source.isIndex),
  };
  return Object.fromEntries(SWITCHES.map((name) => [name, address[name] ? address[name] === "on" : usual[name]]));
}

/** The edge's first kind that is switched on. A neighbourhood's centre keeps its edges with index pages. */
function shownKind(edge, switches, centre) {
  const isHidden = edge.source.isIndex && !switches.index && edge.source !== centre && edge.target !== centre;
  return isHidden ? undefined : edge.kinds.find((kind) => switches[kind]);
}

function neighbourhood(centre, switches) {
  const edges = [...centre.edges, ...centre.inbound].filter((edge) => !switches || shownKind(edge, switches, centre));
  const others = edges.map((edge) => (edge.source === centre ? edge.target : edge.source));
  return [centre, ...new Set(others.sort((a, b) => a.id - b.id))];
}

function pageNodes(pages, colourBy) {
  const highest = Math.max(1, ...pages.map((page) => page.centrality));
  return pages.map((page) => {
    const isOrphan = page.findings.some((finding) => finding.rule === "orphan");
    const hasError = page.findings.some((finding) => finding.level === "error");
    const group = colourBy === "section" ? page.section : page.cluster.name;
    return {
      id: page.id,
      text: page.label,
      size: Math.max(isOrphan || hasError ? 12 : 0, 7 + 15 * Math.sqrt(page.centrality / highest)),
      colour: colourBy === "section" ? sectionColours.get(group) : page.cluster.colour,
      group,
      isOrphan,
      hasError,
      page,
    };
  });
}

/** Two pages that point at each other share one line, with a head at each end. */
function linesBetween(pages, switches, centre) {
  const drawn = new Set(pages);
  const lines = new Map();
  let hidden = 0;
  for (const edge of pages.flatMap((page) => page.edges).filter((edge) => drawn.has(edge.target))) {
    const kind = shownKind(edge, switches, centre);
    const [from, to] = [edge.source.id, edge.target.id];
    const opposite = lines.get(`${to} ${from}`);
    if (!kind) hidden += 1;
    else if (opposite) Object.assign(opposite, { isMutual: true, isDashed: opposite.isDashed && kind === "mention" });
    else lines.set(`${from} ${to}`, { from, to, isDashed: kind === "mention" });
  }
  return { edges: [...lines.values()], hidden };
}

function clusterScene(pages) {
  const sizes = tally(pages.map((page) => page.cluster));
  const drawn = [...sizes.keys()].slice(0, MOST_CLUSTERS);
  const nodes = drawn.map((cluster) => ({
    id: cluster.id,
    text: cluster.name,
    size: 6 + 26 * Math.sqrt(sizes.get(cluster) / sizes.get(drawn[0])),
    colour: cluster.colour,
    cluster,
  }));
  const lines = new Map();
  for (const cluster of drawn) {
    const others = cluster.links.map((other) => clusters[other]).filter((other) => drawn.includes(other));
    for (const other of others.slice(0, LINKS_PER_CLUSTER)) {
      const [from, to] = [cluster.id, other.id].sort();
      lines.set(`${from} ${to}`, { from, to });
    }
  }
  const which = drawn.length < sizes.size ? `the ${MOST_CLUSTERS} largest of their clusters` : "their clusters";
  const status = `${counted(pages.length, "page")} are too many to draw, so these are ${which}.`;
  return { nodes, edges: [...lines.values()], status, isOfClusters: true };
}
