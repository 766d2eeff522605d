// The Find box: a list of matches that the arrow keys walk.

const MOST_FOUND = 8;

const findBox = byId("find");
let activeMatch = 0;

function showFound(text) {
  const matches = text.trim() ? find(text.trim()) : [];
  // Clusters are named after their pages, which would otherwise crowd them out.
  const firstCluster = matches.find((thing) => thing.pages);
  const shown = [...new Set([...matches.slice(0, MOST_FOUND), firstCluster])].filter(Boolean);
  const options = shown.map((thing, place) => {
    const option = thing.pages
      ? item(linkTo(toCluster(thing), thing.name), `Cluster of ${counted(thing.pages.length, "page")}`)
      : item(linkTo(toPage(thing), thing.title), thing.path);
    option.firstChild.tabIndex = -1;
    return Object.assign(option, { id: `found-${place}`, role: "option" });
  });
  const left = matches.length - shown.length;
  const note = !matches.length ? text.trim() && "No page or cluster has that name." : left && `and ${left} more`;
  byId("found").replaceChildren(...options, ...(note ? [element("li", { className: "quiet" }, note)] : []));
  findBox.ariaExpanded = String(options.length > 0);
  activate(0);
}

function activate(place) {
  const options = [...byId("found").querySelectorAll("[role=option]")];
  activeMatch = (place + options.length) % options.length;
  options.forEach((option, each) => (option.ariaSelected = String(each === activeMatch)));
  findBox.setAttribute("aria-activedescendant", options[activeMatch]?.id ?? "");
  options[activeMatch]?.scrollIntoView({ block: "nearest" });
}

function followFindBox() {
  history.replaceState(history.state, "", addressWith({ find: findBox.value }));
  showFound(findBox.value);
}

function clearFindBox() {
  findBox.value = "";
  followFindBox();
}

findBox.oninput = followFindBox;
findBox.onkeydown = (event) => {
  // An input method uses these keys to choose its letters. Safari ends the composition first, and says 229.
  if (event.isComposing || event.keyCode === 229) return event.stopPropagation();
  const actions = {
    ArrowDown: () => activate(activeMatch + 1),
    ArrowUp: () => activate(activeMatch - 1),
    Enter: () => byId(`found-${activeMatch}`)?.firstChild.click(),
    Escape: findBox.value && clearFindBox,
  };
  if (!actions[event.key]) return;
  event.preventDefault();
  event.stopPropagation();
  actions[event.key]();
};
