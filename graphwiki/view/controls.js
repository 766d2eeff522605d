// The explorer's state, and the controls that change it.

const CHOICES = ["section", "tag", "problem", "colour"];
const SWITCHES = ["related", "link", "mention", "index"];

const state = { scope: {}, selected: undefined };
const drawing = new Drawing(byId("graph"), (node) =>
  node?.cluster ? go({ cluster: node.cluster }) : go(state.scope, node?.page),
);

function render() {
  const filters = Object.fromEntries([
    ...CHOICES.map((id) => [id, byId(id).value]),
    ...SWITCHES.map((id) => [id, byId(id).checked]),
  ]);
  const { scope, selected } = state;
  const scene = sceneOf(scope, filters);
  byId("status").textContent = scene.status;
  byId("back").hidden = !scope.around && !scope.cluster;
  byId("edges").disabled = byId("colours").disabled = Boolean(scene.isOfClusters);
  byId("legend").replaceChildren(...scene.legend.map(legendItem));
  byId("panel").replaceChildren(...(selected ? pageDetails(selected) : scopeDetails(scope, filters)));
  byId("panel").scrollTop = 0;
  drawing.show(scene, selected?.id);
}

function go(scope, selected) {
  Object.assign(state, { scope, selected });
  render();
}

/** Show a page where it is drawn, or else in its own neighbourhood. */
function select(page) {
  const isDrawn = drawing.scene.nodes.some((node) => node.page === page);
  go(isDrawn ? state.scope : { around: page }, page);
  if (isDrawn) drawing.reveal(page.id);
}

function showFound() {
  const query = byId("find").value.trim();
  const found = query && listing("Found", findPages(query), (page) => withNote(pageItem(page), page.path), 6);
  byId("found").replaceChildren(found || (query && quiet("No title or path has those words.")));
}

function offer(id, values) {
  const counts = [...tally(values)].sort(([a], [b]) => a.localeCompare(b));
  for (const [value, count] of counts) byId(id).add(new Option(`${value} (${count})`, value));
}

function setDark(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  if (!drawing.isSettling) drawing.paint();
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setDark(prefersDark.matches);
byId("theme").onclick = () => setDark(!document.documentElement.classList.contains("dark"));
byId("fit").onclick = () => drawing.fit();
byId("back").onclick = () => go({});
byId("find").oninput = showFound;
byId("find").onkeydown = (event) => {
  if (event.key === "Enter") byId("found").querySelector("li button")?.click();
};
for (const id of [...CHOICES, ...SWITCHES]) byId(id).onchange = render;

const linkCount = wiki.pages.reduce((sum, page) => sum + page.edges.filter(isLink).length, 0);
byId("totals").textContent = `${counted(wiki.pages.length, "page")}, ${counted(linkCount, "link")}`;
offer("section", wiki.pages.map((page) => page.section));
offer("tag", wiki.pages.flatMap((page) => page.tags));
setDark(prefersDark.matches);
const centre = wiki.pages[wiki.around];
go({ around: centre }, centre);
