// A page in the panel: its text, and what it is joined to.

const TEXT_TAGS = new Set(
  "p h3 h4 h5 h6 ul ol li blockquote pre code em strong del table tr th td dl dt dd hr br sup small".split(" "),
);

/** rendering.py gives text, or a list of a tag, what it needs, and its children. */
function rendered(node) {
  if (typeof node === "string") return node;
  const [tag, detail, ...rest] = node;
  const children = rest.map(rendered);
  if (tag === "page") return linkTo(toPage(pageAt.get(detail[0]), detail[1]), ...children);
  if (tag === "url" && /^(https?|mailto):/i.test(detail)) return outsideLink(detail, ...children);
  const made = element(TEXT_TAGS.has(tag) ? tag : "span", {}, ...children);
  if (tag === "ol") made.start = detail;
  else if (/^h\d/.test(tag)) Object.assign(made, { tabIndex: -1 }).dataset.heading = detail;
  return made;
}

function pagePanel(page) {
  const tags = page.tags.map((tag) => linkTo({ ...PANEL, ...WHOLE_WIKI, tag }, `#${tag}`));
  const headingItem = ([name, anchor]) => {
    if (page.text) return item(linkTo(toPage(page, name), name));
    return item(page.url ? outsideLink(`${page.url}#${encodeURIComponent(anchor)}`, name) : name);
  };
  const ends = (edges, end, isWanted) => edges.filter((edge) => isLink(edge) === isWanted).map((edge) => edge[end]);
  const pages = (title, some) => listing(title, some, (each) => item(pageLink(each)));
  const problem = (finding) => element("li", {}, explanation({ ...finding, message: `Line ${finding.line}: ${finding.message}` }));
  return [
    panelHeader(
      page.title,
      true,
      quiet(page.path),
      page.marks.length && element("p", { className: "mark-of-page" }, page.marks.join("; ")),
      row(element("span", {}, "Cluster: ", linkTo(toCluster(page.cluster), page.cluster.name)), ...tags),
      row(
        linkTo(toNeighbourhood(page), "Show its neighbourhood"),
        page.url && outsideLink(page.url, "Open the published page"),
        wiki.folder && outsideLink(wiki.folder + page.path.split("/").map(encodeURIComponent).join("/"), "Open the file"),
      ),
    ),
    listing("Problems", page.findings, problem, 5),
    !page.text && element("p", {}, page.summary),
    !page.text && quiet(wiki.whyNoText),
    listing("Headings", page.headings, headingItem, 8),
    page.text && element("article", {}, ...page.text.map(rendered)),
    pages("Links", ends(page.edges, "target", true)),
    pages("Backlinks", ends(page.inbound, "source", true)),
    pages("Mentions without a link", ends(page.edges, "target", false)),
    pages("Mentioned without a link by", ends(page.inbound, "source", false)),
    listing("Sources", page.sources, (name) => item(/^https?:/.test(name) ? outsideLink(name, name) : name)),
  ];
}
