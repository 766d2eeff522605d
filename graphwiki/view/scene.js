// What to draw: nodes (the most important first) and edges, for a scope and the chosen filters.
// A scope is {} for the whole wiki, {cluster} or {around: page}.

const MOST_IN_A_PART = 150;
const MOST_CLUSTERS = 120;
const LINKS_PER_CLUSTER = 2;
const { palette, grey, red } = wiki.colours;

function sceneOf(scope, filters) {
  const inScope = scope.around
    ? neighbourhood(scope.around, filters)
    : (scope.cluster?.pages ?? wiki.pages);
  const pages = inScope.filter((page) => page === scope.around || passes(page, filters));
  const isWhole = !scope.around && !scope.cluster;
  if (isWhole && pages.length > wiki.mostPagesDrawn) return clusterScene(pages);

  const drawn = isLarge && !isWhole ? pages.slice(0, MOST_IN_A_PART) : pages.slice(0, wiki.mostPagesDrawn);
  const place = scope.around ? `Around ${scope.around.title}` : (scope.cluster?.name ?? "Whole wiki");
  const total = counted(inScope.length, "page");
  let amount = total;
  if (drawn.length < pages.length) {
    amount = `the ${drawn.length} most central of ${counted(pages.length, "page")}. Find or filter to see others`;
  } else if (pages.length < inScope.length) {
    amount = `${pages.length.toLocaleString("en")} of ${total} pass the filters`;
  }
  return { ...pageScene(drawn, scope, filters), status: `${place}: ${amount}.` };
}

function passes(page, { section, tag, problem }) {
  return (!section || page.section === section) && (!tag || page.tags.includes(tag)) && (!problem || page[problem]);
}

/** The edge's kinds that are switched on. A neighbourhood's centre keeps its edges with index pages. */
function shownKinds(edge, filters, centre) {
  const isHidden = edge.isFromIndex && !filters.index && edge.source !== centre && edge.target !== centre;
  return isHidden ? [] : edge.kinds.filter((kind) => filters[kind]);
}

function neighbourhood(centre, filters) {
  const edges = [...centre.edges, ...centre.inbound].filter((edge) => shownKinds(edge, filters, centre).length);
  const others = edges.map((edge) => (edge.source === centre ? edge.target : edge.source));
  return [centre, ...new Set(others.sort((a, b) => a.id - b.id))];
}

/** Colours go to the largest groups drawn, and stay put where there are enough for the whole wiki. */
function legendOf(pages, property) {
  const groupsOf = (some) => [...tally(some.map((page) => page[property])).keys()];
  const drawn = groupsOf(pages);
  const all = property === "section" ? groupsOf(wiki.pages) : wiki.clusters.map((cluster) => cluster.name);
  const coloured = (all.length <= palette.length ? all : drawn).filter((name) => name !== unclustered.name);
  const entries = coloured.slice(0, palette.length).map((name, place) => [name, palette[place]]);
  return new Map(entries.filter(([name]) => drawn.includes(name)));
}

function pageScene(pages, scope, filters) {
  const legend = legendOf(pages, filters.colour);
  const highest = Math.max(1, ...pages.map((page) => page.centrality));
  // A larger scene is seen from further away, and a mark has to show on the least central page too.
  const growth = Math.max(1, (pages.length / 40) ** 0.22);
  const radius = (page) => Math.max(page.isOrphan || page.isBroken ? 14 : 0, 8 + 19 * Math.sqrt(page.centrality / highest));
  const nodes = pages.map((page) => ({
    id: page.id,
    text: page.title,
    size: growth * radius(page),
    colour: legend.get(page[filters.colour]) ?? grey,
    group: page.cluster,
    page,
  }));
  // Two pages that point at each other share one line, with a head at each end.
  const drawn = new Set(pages);
  const lines = new Map();
  for (const edge of pages.flatMap((page) => page.edges)) {
    const [kind] = shownKinds(edge, filters, scope.around);
    if (!kind || !drawn.has(edge.target)) continue;
    const [from, to] = [edge.source.id, edge.target.id];
    const opposite = lines.get(`${to} ${from}`);
    if (opposite) Object.assign(opposite, { isMutual: true, isDashed: opposite.isDashed && kind === "mention" });
    else lines.set(`${from} ${to}`, { from, to, width: 1, isDashed: kind === "mention" });
  }
  const hasOthers = nodes.some((node) => node.colour === grey);
  return { nodes, edges: [...lines.values()], legend: [...legend, ...(hasOthers ? [["Other", grey]] : [])] };
}

function clusterScene(pages) {
  const sizes = tally(pages.map((page) => page.cluster));
  const drawn = [...sizes.keys()].slice(0, MOST_CLUSTERS);
  const nodes = drawn.map((cluster, place) => ({
    id: cluster.id,
    text: cluster.name,
    size: 6 + 26 * Math.sqrt(sizes.get(cluster) / sizes.get(drawn[0])),
    colour: cluster === unclustered ? grey : palette[place % palette.length],
    cluster,
  }));
  const lines = new Map();
  for (const cluster of drawn) {
    const links = cluster.links.filter(([other]) => drawn.includes(clusters[other]));
    for (const [other, count] of links.slice(0, LINKS_PER_CLUSTER)) {
      const [from, to] = [cluster.id, clusters[other].id].sort();
      lines.set(`${from} ${to}`, { from, to, width: 1 + Math.log10(count) / 2 });
    }
  }
  const which = drawn.length < sizes.size ? `the ${MOST_CLUSTERS} largest of their clusters` : "their clusters";
  const status = `${counted(pages.length, "page")} are too many to draw, so these are ${which}. Click one to open it.`;
  return { nodes, edges: [...lines.values()], legend: [], status, isOfClusters: true };
}
