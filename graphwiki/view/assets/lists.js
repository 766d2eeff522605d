// Lists in the panel, and the reader's place in them, which is kept for each address.

const MORE_AT_A_TIME = 200;

const placesLeft = new Map();
let place = {};

/** What was scrolled, opened and focused when the panel last showed this. */
function enterPlace(key) {
  if (!placesLeft.has(key)) placesLeft.set(key, { lengths: {}, scroll: 0, focus: -1 });
  place = placesLeft.get(key);
}

const focusable = () => [...byId("panel").querySelectorAll("a, button")];

function leavePlace() {
  place.scroll = byId("panel").scrollTop;
  place.focus = focusable().indexOf(document.activeElement);
}

/** A titled list that grows on request, or nothing if there are no items. */
function listing(title, items, toItem, atFirst = 25, total = items.length) {
  if (!items.length) return "";
  const list = element("ul", {}, ...items.slice(0, place.lengths[title] ?? atFirst).map(toItem));
  const more = element("button", { hidden: list.children.length === items.length }, "Show more");
  more.onclick = () => {
    const added = items.slice(list.children.length, list.children.length + MORE_AT_A_TIME).map(toItem);
    list.append(...added);
    place.lengths[title] = list.children.length;
    more.hidden = list.children.length === items.length;
    added[0].querySelector("a")?.focus();
  };
  const count = total > items.length ? `the first ${items.length.toLocaleString("en")} of ` : "";
  const heading = element("h3", {}, `${title} (${count}${total.toLocaleString("en")})`);
  return element("section", { ariaLabel: title }, heading, list, more);
}

function panelHeader(title, canClose, ...rest) {
  const close = canClose && element("button", { id: "close", onclick: () => go(PANEL) }, "Close");
  return element("header", {}, close, element("h2", { tabIndex: -1 }, title), ...rest);
}
