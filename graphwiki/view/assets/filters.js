// The filters on pages. Each one's counts are of the pages that the others leave.

const FACETS = {
  section: (page) => [page.section],
  tag: (page) => page.tags,
  problem: (page) => [...new Set(page.findings.map((finding) => finding.rule))],
};
const NO_FILTERS = Object.fromEntries(Object.keys(FACETS).map((name) => [name, ""]));

function passes(page, address, except) {
  return Object.entries(FACETS).every(
    ([name, valuesOf]) => name === except || !address[name] || valuesOf(page).includes(address[name]),
  );
}

function showFilters(pages, address) {
  for (const [name, valuesOf] of Object.entries(FACETS)) {
    const counts = tally(pages.filter((page) => passes(page, address, name)).flatMap(valuesOf));
    if (address[name] && !counts.has(address[name])) counts.set(address[name], 0);
    const options = [...counts]
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([value, count]) => new Option(`${value} (${count.toLocaleString("en")})`, value));
    byId(name).replaceChildren(new Option("All", ""), ...options);
    byId(name).value = address[name] ?? "";
  }
  byId("clear").disabled = Object.keys(FACETS).every((name) => !address[name]);
}

for (const name of Object.keys(FACETS)) byId(name).onchange = () => go({ [name]: byId(name).value });
byId("clear").onclick = () => {
  byId("section").focus();
  go(NO_FILTERS);
};
