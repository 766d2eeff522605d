// The findings of lint, at the levels that the wiki's settings give them.

const LEVELS = ["error", "warning", "note"];

const countOf = (level) => wiki.findingCounts.reduce((sum, each) => sum + (each.level === level) * each.count, 0);

function explanation({ level, message, suggestion }) {
  return element("div", { className: level }, suggestion ? `${message} Suggestion: ${suggestion}` : message);
}

function findingItem(finding) {
  const page = pageAt.get(finding.path);
  const where = `${finding.path}:${finding.line}`;
  return element("li", {}, page ? linkTo(toPage(page), where) : where, explanation(finding));
}

function problemsPanel(address) {
  const levels = address.notes ? LEVELS : LEVELS.slice(0, 2);
  const isFiltered = address.section || address.tag;
  const isShown = ({ path }) => !isFiltered || (pageAt.has(path) && passes(pageAt.get(path), address, "problem"));
  const lists = wiki.findingCounts
    .filter(({ rule, level }) => levels.includes(level) && (!address.problem || rule === address.problem))
    .map(({ rule, level, count }) => {
      const own = wiki.findings.filter((each) => each.rule === rule && each.level === level && isShown(each));
      return listing(`${level}: ${rule}`, own, findingItem, 10, isFiltered ? own.length : count);
    });
  const notes = linkTo({ notes: address.notes ? "" : "on" }, address.notes ? "Hide the notes" : "Show the notes");
  const summary = LEVELS.map((level) => counted(countOf(level), level)).join(", ");
  return [panelHeader("Problems", true, quiet(summary), countOf("note") && row(notes)), ...lists];
}
