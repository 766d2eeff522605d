// Showing whatever the address says.

const wikiTitle = document.title;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
let shownPanel;

function render(isFirst) {
  const address = readAddress();
  const page = pageAt.get(address.page);
  const scene = sceneOf(address);
  const control = document.activeElement.closest("select, input[type=checkbox]");
  document.body.classList.toggle("reading", Boolean(page || address.view));
  document.title = page ? `${page.label} · ${wikiTitle}` : wikiTitle;
  showControls(scene, address);
  drawing.show(scene, page?.id);
  showLegend(scene, address.colour);
  showPanel(page, scene, address, !isFirst && !control);
  showFound((findBox.value = address.find ?? ""));
  if (address.find && !isFirst) findBox.focus();
}

function showControls(scene, address) {
  showTrail(scene);
  showFilters(scene.inScope, address);
  byId("status").textContent = scene.status;
  byId("overview").href = addressWith({ ...PANEL, ...WHOLE_WIKI });
  byId("problems").href = addressWith({ ...PANEL, view: "problems" });
  byId("edges").disabled = byId("colours").disabled = Boolean(scene.isOfClusters);
  byId("colour").value = address.colour ?? "";
  for (const name of SWITCHES) byId(name).checked = scene.switches[name];
}

function showPanel(page, scene, address, takesFocus) {
  const panel = byId("panel");
  if (shownPanel) leavePlace();
  enterPlace((shownPanel = page ? `page ${page.path}#${address.heading}` : addressWith({})));
  const content = page ? pagePanel(page) : address.view ? problemsPanel(address) : overviewPanel(scene);
  const lost = address.page && !page && quiet(`This wiki has no page ${address.page}.`);
  panel.replaceChildren(...[lost, ...content].filter(Boolean));
  const heading = [...panel.querySelectorAll("[data-heading]")].find((each) => each.dataset.heading === address.heading);
  if (heading && !place.scroll) heading.scrollIntoView();
  else panel.scrollTop = place.scroll;
  if (takesFocus) (focusable()[place.focus] ?? heading ?? panel.querySelector("h2")).focus({ preventScroll: true });
}

function setDark(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  drawing.paint();
}

followGestures(drawing, (node) => node && go(node.cluster ? toCluster(node.cluster) : toPage(node.page)));
for (const name of SWITCHES) byId(name).onchange = () => go({ [name]: byId(name).checked ? "on" : "off" });
byId("colour").onchange = () => go({ colour: byId("colour").value });
byId("theme").onclick = () => setDark(!document.documentElement.classList.contains("dark"));
prefersDark.onchange = () => setDark(prefersDark.matches);
onhashchange = () => render(false);
onkeydown = (event) => {
  if (event.key === "Escape" && byId("close")) go(PANEL);
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    findBox.focus();
  }
};

byId("totals").textContent = `${counted(wiki.pages.length, "page")}, ${counted(linkCount, "link")}`;
byId("problems").textContent = `Problems (${(countOf("error") + countOf("warning")).toLocaleString("en")})`;
byId("filters").open = matchMedia("(min-width: 901px)").matches;
document.documentElement.classList.toggle("dark", prefersDark.matches);
if (wiki.around && !location.href.includes("#")) {
  history.replaceState(null, "", addressWith({ around: wiki.around, page: wiki.around }));
}
render(true);
