// A scene on the canvas.

const MANY_EDGES = 1_500;
const SMALLEST_TARGET = 12;

class Drawing {
  scene = { nodes: [], edges: [] };
  places = new Map();
  spots = [];
  labels = [];

  constructor(canvas) {
    this.canvas = canvas;
    this.camera = new Camera(canvas);
    new ResizeObserver(() => this.fit()).observe(canvas);
  }

  has(id) {
    return this.places.has(id);
  }

  /** Nodes keep their places unless the scene has other nodes than the last. */
  show(scene, selectedId) {
    const isNew = scene.nodes.length !== this.places.size || !scene.nodes.every((node) => this.has(node.id));
    Object.assign(this, { scene, selectedId });
    if (isNew) this.places = layOut(scene);
    if (isNew || !this.camera.bounds) this.fit();
    if (this.has(selectedId)) {
      const { x, y } = this.camera.toScreen(this.places.get(selectedId));
      const isInSight = x > 0 && y > 0 && x < this.canvas.clientWidth && y < this.canvas.clientHeight;
      if (!isInSight) this.camera.moveTo(this.places.get(selectedId));
    }
    this.paint();
  }

  fit() {
    this.camera.fit([...this.places.values()]);
    this.paint();
  }

  /** The node whose mark or label is at a point of the screen. */
  nodeAt(point) {
    const distance = (spot) => Math.hypot(spot.x - point.x, spot.y - point.y);
    const near = this.spots.filter((spot) => distance(spot) <= Math.max(spot.width / 2, SMALLEST_TARGET));
    const nearest = near.sort((a, b) => distance(a) - distance(b))[0];
    if (nearest && distance(nearest) <= nearest.width / 2) return nearest.node;
    return (this.labels.find((label) => overlap(label, { ...point, width: 0, height: 0 })) ?? nearest)?.node;
  }

  paint() {
    const { canvas } = this;
    const style = getComputedStyle(canvas);
    const names = ["canvas", "text", "quiet"];
    this.theme = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
    [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    const own = this.scene.edges.filter(({ from, to }) => from === this.selectedId || to === this.selectedId);
    this.spots = this.spotsOf(new Set(own.flatMap(({ from, to }) => [from, to])));
    const spotOf = new Map(this.spots.map((spot) => [spot.node.id, spot]));
    const fading = Math.min(1, (MANY_EDGES / this.scene.edges.length) ** 0.6) * (own.length ? 0.6 : 1);
    for (const edge of this.scene.edges) this.paintEdge(context, edge, spotOf.get(edge.from), spotOf.get(edge.to), fading);
    for (const edge of own) this.paintArrow(context, edge, spotOf.get(edge.from), spotOf.get(edge.to));
    context.setLineDash([]);
    for (const spot of this.spots.toReversed()) this.paintNode(context, spot);
    context.globalAlpha = 1;
    this.labels = paintLabels(context, this.spots, this.theme);
  }

  /** Each node's box on the screen: the selected one, then its neighbours, then the rest. */
  spotsOf(near) {
    const rank = ({ id }) => (id === this.selectedId ? 0 : near.has(id) ? 1 : 2);
    return this.scene.nodes.toSorted((a, b) => rank(a) - rank(b)).map((node) => {
      const width = Math.max(2 * node.size * this.camera.scale, 5);
      const place = this.camera.toScreen(this.places.get(node.id));
      const isFaint = near.size > 0 && !near.has(node.id);
      return { ...place, width, height: width, node, text: node.text, isStrong: rank(node) === 0, isFaint };
    });
  }

  /** Edges between clusters are the faintest. */
  paintEdge(context, edge, from, to, fading) {
    const isWithin = from.node.page && from.node.page.cluster === to.node.page.cluster;
    Object.assign(context, { strokeStyle: isWithin ? from.node.colour : grey, lineWidth: 1 });
    context.globalAlpha = (isWithin ? 0.6 : from.node.cluster ? 0.5 : 0.25) * fading;
    strokeLine(context, edge, from, to);
  }

  /** Only the selected page's edges show their direction. */
  paintArrow(context, edge, from, to) {
    Object.assign(context, { strokeStyle: this.theme.quiet, fillStyle: this.theme.quiet, lineWidth: 1.4, globalAlpha: 0.9 });
    strokeLine(context, edge, from, to);
    for (const [tail, head] of edge.isMutual ? [[from, to], [to, from]] : [[from, to]]) {
      const angle = Math.atan2(tail.y - head.y, tail.x - head.x);
      const tip = { x: head.x + (Math.cos(angle) * head.width) / 2, y: head.y + (Math.sin(angle) * head.width) / 2 };
      context.beginPath();
      context.moveTo(tip.x, tip.y);
      context.arc(tip.x, tip.y, 9, angle - 0.35, angle + 0.35);
      context.fill();
    }
  }

  paintNode(context, { x, y, width, node, isStrong, isFaint }) {
    const radius = width / 2;
    context.beginPath();
    if (node.isOrphan) for (const [dx, dy] of [[1, 0], [0, 1], [-1, 0], [0, -1]]) context.lineTo(x + dx * radius, y + dy * radius);
    else context.arc(x, y, radius, 0, 2 * Math.PI);
    context.closePath();
    Object.assign(context, { fillStyle: node.colour, globalAlpha: isFaint ? 0.45 : 1, lineWidth: 2.5 });
    context.fill();
    context.strokeStyle = node.hasError ? red : this.theme.text;
    if (node.hasError || isStrong) context.stroke();
  }
}

function strokeLine(context, edge, from, to) {
  context.setLineDash(edge.isDashed ? [4, 5] : []);
  context.beginPath();
  context.moveTo(from.x, from.y);
  context.lineTo(to.x, to.y);
  context.stroke();
}

const drawing = new Drawing(byId("graph"));
