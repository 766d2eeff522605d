// Labels keep one size at any zoom and never overlap: those of lesser nodes wait until there is room.

const LABEL_CHARS = 40;
const LABEL_HEIGHT = 16;
const MOST_LABELS_TRIED = 300;

function shortened(text) {
  const letters = [...text];
  if (letters.length <= LABEL_CHARS) return text;
  // The end of a title that several pages have is what tells them apart.
  return `${letters.slice(0, LABEL_CHARS - 15).join("").trimEnd()}…${letters.slice(-14).join("")}`;
}

const overlap = (a, b) => Math.abs(a.x - b.x) * 2 < a.width + b.width && Math.abs(a.y - b.y) * 2 < a.height + b.height;
const inside = (box, frame) =>
  Math.abs(box.x - frame.x) * 2 + box.width <= frame.width && Math.abs(box.y - frame.y) * 2 + box.height <= frame.height;

/** Labels for as many `spots` as have room, in their order. Spots and labels are boxes, by their centres. */
function placeLabels(spots, frame, measure) {
  const tried = spots.filter((spot) => overlap(spot, frame)).slice(0, MOST_LABELS_TRIED);
  const labels = [];
  tried.forEach((spot, rank) => {
    const text = shortened(spot.text);
    const width = measure(text, spot.isStrong) + 6;
    const [across, down] = [(spot.width + width) / 2 + 1, (spot.height + LABEL_HEIGHT) / 2 + 1];
    // On the side away from the selected node, a label leaves the arrowhead in sight.
    const away = spots[0].isStrong && !spot.isFaint && spot.y < spots[0].y ? -down : down;
    const free = [[0, away], [0, -away], [across, 0], [-across, 0]]
      .map(([x, y]) => ({ x: spot.x + x, y: spot.y + y, width, height: LABEL_HEIGHT }))
      .filter((box) => inside(box, frame) && !labels.some((label) => overlap(box, label)));
    const clearOf = (others) => free.find((box) => !others.some((other) => overlap(box, other)));
    // The leading nodes are named even if that covers a lesser one.
    const box = clearOf(tried) ?? (rank < 20 ? clearOf(tried.slice(0, rank)) : undefined);
    if (box) labels.push({ ...box, text, node: spot.node, isStrong: spot.isStrong, isFaint: spot.isFaint });
  });
  return labels;
}

/** Paint the labels, and return them. */
function paintLabels(context, spots, theme) {
  const { clientWidth: width, clientHeight: height } = context.canvas;
  const setFont = (isStrong) => (context.font = `${isStrong ? "bold 13px" : "12px"} system-ui, sans-serif`);
  context.save();
  const labels = placeLabels(spots, { x: width / 2, y: height / 2, width, height }, (text, isStrong) => {
    setFont(isStrong);
    return context.measureText(text).width;
  });
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 4 });
  context.strokeStyle = theme.canvas;
  for (const label of labels) {
    setFont(label.isStrong);
    context.fillStyle = label.isFaint ? theme.quiet : theme.text;
    context.strokeText(label.text, label.x, label.y);
    context.fillText(label.text, label.x, label.y);
  }
  context.restore();
  return labels;
}
