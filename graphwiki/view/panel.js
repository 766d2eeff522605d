// The lists and details beside the graph. Text from the wiki enters the page only as text nodes.

const ITEMS_AT_FIRST = 25;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (text, onclick) => element("button", { onclick }, text);
const quiet = (text) => element("p", { className: "quiet" }, text);
const pageItem = (page) => element("li", { title: page.path }, button(page.title, () => select(page)));

function withNote(item, note) {
  item.append(element("small", {}, note));
  return item;
}

/** A titled list that grows on request, or nothing if there are no items. */
function listing(title, items, toItem, atFirst = ITEMS_AT_FIRST) {
  if (!items.length) return "";
  const list = element("ul", {}, ...items.slice(0, atFirst).map(toItem));
  const more = button("Show more", () => {
    list.append(...items.slice(list.children.length, list.children.length + 200).map(toItem));
    more.hidden = list.children.length === items.length;
  });
  more.hidden = items.length <= atFirst;
  const heading = element("h3", {}, `${title} (${items.length.toLocaleString("en")})`);
  return element("section", { ariaLabel: title }, heading, list, more);
}

function pageDetails(page) {
  const facts = [page.path, `Cluster: ${page.clusterName}`, page.tags.length && `Tags: ${page.tags.join(", ")}`];
  const problem = ([rule, line, message]) =>
    element("li", { className: "problem" }, rule.startsWith("broken-") ? `Line ${line}: ${message}` : message);
  const targets = (edges) => edges.map((edge) => edge.target);
  const sources = (edges) => edges.map((edge) => edge.source);
  const isMention = (edge) => !isLink(edge);
  return [
    element("header", {}, element("h2", {}, page.title), ...facts.filter(Boolean).map(quiet)),
    page.summary && element("p", {}, page.summary),
    button("Show its neighbourhood", () => go({ around: page }, page)),
    listing("Problems", page.findings, problem),
    listing("Headings", page.headings, (heading) => element("li", {}, heading)),
    listing("Links", targets(page.edges.filter(isLink)), pageItem),
    listing("Backlinks", sources(page.inbound.filter(isLink)), pageItem),
    listing("Mentions without a link", targets(page.edges.filter(isMention)), pageItem),
    listing("Mentioned without a link by", sources(page.inbound.filter(isMention)), pageItem),
  ];
}

function scopeDetails({ cluster }, filters) {
  const pages = (cluster?.pages ?? wiki.pages).filter((page) => passes(page, filters));
  const sizes = tally(pages.map((page) => page.cluster));
  sizes.delete(unclustered);
  const clusterItem = ([each, size]) =>
    withNote(element("li", {}, button(each.name, () => go({ cluster: each }))), counted(size, "page"));
  return [
    element("header", {}, element("h2", {}, cluster?.name ?? "Overview"), quiet("Click a node. Scroll to zoom, drag to move.")),
    cluster ? "" : listing("Clusters", [...sizes], clusterItem, 8),
    listing("Pages, most central first", pages, pageItem, 10),
    listing("Orphans", pages.filter((page) => page.isOrphan), pageItem, 5),
    listing("Pages with broken links", pages.filter((page) => page.isBroken), pageItem, 5),
  ];
}

function legendItem([name, colour]) {
  const mark = element("span", { className: "mark" });
  mark.style.background = colour;
  return element("li", {}, mark, name);
}
