// The explorer's state is its address, so Back, Forward, reload and a copied link all work by themselves.
//   cluster, around        what is drawn
//   page, heading, view    what the panel shows
//   section, tag, problem  the filters; related, link, mention, index, colour: how it is drawn

const PANEL = { page: "", heading: "", view: "", notes: "" };
const WHOLE_WIKI = { cluster: "", around: "" };

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** The present address with some parts changed. An empty value removes its part. */
function addressWith(changes) {
  const parts = Object.entries({ ...readAddress(), find: "", ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(parts.sort(([a], [b]) => a.localeCompare(b)))}`;
}

function go(changes) {
  location.hash = addressWith(changes);
}

const linkTo = (changes, ...children) => element("a", { href: addressWith(changes) }, ...children);
const toCluster = (cluster) => ({ ...PANEL, ...WHOLE_WIKI, cluster: cluster.name });
const toNeighbourhood = (page) => ({ ...PANEL, ...WHOLE_WIKI, around: page.path });

/** A page is shown where it is drawn, or else in its own neighbourhood. */
const toPage = (page, heading = "") => ({
  ...(drawing.has(page.id) ? PANEL : toNeighbourhood(page)),
  page: page.path,
  heading,
});
const pageLink = (page) => linkTo(toPage(page), page.label);
