// The panel while no page is open, and what stands around the graph.

const LEGEND_ITEMS = 10;

function overviewPanel({ centre, cluster, pages }) {
  const sizes = tally(pages.map((page) => page.cluster));
  sizes.delete(unclustered);
  const clusterItem = ([each, size]) => item(linkTo(toCluster(each), each.name), counted(size, "page"));
  const pageItem = (page) => item(pageLink(page));
  const withProblems = pages.filter((page) => page.findings.length);
  const problemItem = (page) => item(pageLink(page), FACETS.problem(page).join(", "));
  return [
    panelHeader(centre ? `Around ${centre.label}` : (cluster?.name ?? "Overview"), false),
    !centre && !cluster && listing("Clusters", [...sizes], clusterItem, 8),
    listing("Pages, most central first", pages, pageItem, 10),
    listing("Pages with problems", withProblems, problemItem, 5),
  ];
}

/** The way back: from a neighbourhood to its cluster, and from there to the whole wiki. */
function showTrail({ centre, cluster }) {
  const steps = [["Whole wiki", { ...PANEL, ...WHOLE_WIKI }]];
  const within = centre?.cluster ?? cluster;
  if (within) steps.push([within.name, toCluster(within)]);
  if (centre) steps.push([`Around ${centre.label}`]);
  const last = steps.pop()[0];
  byId("trail").replaceChildren(...steps.map(([name, to]) => linkTo(to, `${name} ›`)), element("strong", {}, last));
}

function showLegend({ nodes, isOfClusters }, colourBy) {
  const colours = new Map(nodes.map((node) => [node.group, node.colour]));
  const names = isOfClusters ? [] : [...tally(nodes.map((node) => node.group)).keys()].slice(0, LEGEND_ITEMS);
  const items = names.map((name) => {
    const mark = element("span", { className: "mark" });
    mark.style.background = colours.get(name);
    const to = colourBy === "section" ? { ...PANEL, section: name } : toCluster(clusterCalled.get(name));
    return element("li", {}, mark, linkTo(to, name));
  });
  byId("legend").replaceChildren(...items);
}
