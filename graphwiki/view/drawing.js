// A scene on the canvas, drawn by vis-network. The library is given no text from the wiki.

const MANY_EDGES = 1_500;
const MARGIN = 60;

class Drawing {
  scene = { nodes: [], edges: [] };
  labels = [];
  near = new Set();
  nodes = new vis.DataSet();
  edges = new vis.DataSet();

  /** `onClick` gets the scene's node, or nothing for a click beside them all. */
  constructor(container, onClick) {
    this.container = container;
    this.network = new vis.Network(container, { nodes: this.nodes, edges: this.edges }, {
      layout: { improvedLayout: false, randomSeed: 1 },
      physics: false,
      nodes: { chosen: false },
      edges: { smooth: false, chosen: false },
    });
    this.network.on("click", ({ pointer }) => onClick(this.nodeAt(pointer.DOM)));
    this.network.on("afterDrawing", (context) => {
      if (!this.isSettling) this.labels = paintLabels(context, this.spots(), this.theme);
    });
    this.network.on("stabilizationIterationsDone", () => this.settle());
    container.addEventListener("pointermove", (event) => {
      const node = event.buttons ? undefined : this.nodeAt({ x: event.offsetX, y: event.offsetY });
      container.title = node?.text ?? "";
      container.style.cursor = node ? "pointer" : "";
    });
  }

  get isSettling() {
    return this.container.ariaBusy === "true";
  }

  nodeAt(point) {
    const id = this.network.getNodeAt(point);
    return this.scene.nodes.find((node) => node.id === id);
  }

  /** Nodes keep their places unless the scene has other nodes than the last. */
  show(scene, selectedId) {
    const ids = ({ nodes }) => nodes.map((node) => node.id).join();
    const hasSameNodes = ids(scene) === ids(this.scene);
    Object.assign(this, { scene, selectedId });
    if (hasSameNodes) return this.isSettling ? undefined : this.paint();

    const { starts, springs } = forcesOf(scene);
    this.container.ariaBusy = "true";
    this.network.setOptions({ physics: false });
    this.edges.clear();
    this.nodes.clear();
    this.nodes.add(scene.nodes.map(({ id, size }) => ({ id, size, shape: "dot", ...starts.get(id) })));
    this.edges.add(springs);
    if (scene.nodes.length < 2) return this.settle();
    this.network.setOptions({ physics: physicsFor(scene.nodes.length) });
    this.network.stabilize();
  }

  settle() {
    this.network.setOptions({ physics: false });
    this.network.storePositions();
    this.paint();
    this.container.ariaBusy = "false";
    this.fit();
  }

  fit() {
    const places = Object.values(this.network.getPositions());
    if (!places.length) return;
    const [x, y] = [["x", this.container.clientWidth], ["y", this.container.clientHeight]].map(([axis, room]) => {
      const values = places.map((place) => place[axis]);
      const [least, most] = [Math.min(...values), Math.max(...values)];
      return { middle: (least + most) / 2, scale: Math.max(room - 2 * MARGIN, MARGIN) / (most - least) };
    });
    this.network.moveTo({ position: { x: x.middle, y: y.middle }, scale: Math.min(x.scale, y.scale, 1.2) });
  }

  /** Bring a node into sight, close enough for its neighbours' labels to have room. */
  reveal(id) {
    const scale = this.network.getScale();
    const { x, y } = this.network.canvasToDOM(this.network.getPosition(id));
    const isInSight = x > 0 && y > 0 && x < this.container.clientWidth && y < this.container.clientHeight;
    if (!isInSight || scale < 0.25) this.network.focus(id, { scale: Math.max(scale, 0.5) });
  }

  paint() {
    const style = getComputedStyle(this.container);
    const names = ["canvas", "text", "quiet"];
    this.theme = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
    const { nodes, edges } = this.scene;
    const own = edges.filter((edge) => this.isOfSelected(edge));
    this.near = new Set(own.flatMap((edge) => [edge.from, edge.to]));
    const nodeOf = new Map(nodes.map((node) => [node.id, node]));
    this.edges.clear();
    this.nodes.update(nodes.map((node) => this.nodeStyle(node)));
    this.edges.add(edges.map((edge) => this.edgeStyle(edge, nodeOf.get(edge.from), nodeOf.get(edge.to))));
    const isHeavy = edges.length > MANY_EDGES;
    this.network.setOptions({ interaction: { hideEdgesOnDrag: isHeavy, hideEdgesOnZoom: isHeavy } });
  }

  isOfSelected(edge) {
    return edge.from === this.selectedId || edge.to === this.selectedId;
  }

  isFaint(id) {
    return this.near.size > 0 && !this.near.has(id);
  }

  nodeStyle({ id, colour, page }) {
    const ring = page?.isBroken ? red : id === this.selectedId && this.theme.text;
    return {
      id,
      shape: page?.isOrphan ? "diamond" : "dot",
      borderWidth: ring ? 2.5 : 0,
      color: { background: colour, border: ring || colour },
      opacity: this.isFaint(id) ? 0.45 : 1,
    };
  }

  /** Edges between clusters are the faintest, and only the selected page's show their direction. */
  edgeStyle(edge, from, to) {
    const isOwn = this.isOfSelected(edge);
    const isWithin = from.page && from.group === to.group;
    const head = (enabled) => ({ enabled: Boolean(enabled), scaleFactor: 0.55 });
    const fading = Math.min(1, (MANY_EDGES / this.scene.edges.length) ** 0.6) * (this.near.size ? 0.7 : 1);
    const opacity = (isWithin ? 0.65 : from.cluster ? 0.35 : 0.22) * fading;
    return {
      from: edge.from,
      to: edge.to,
      width: isOwn ? 1.6 : edge.width,
      dashes: edge.isDashed ? [4, 5] : false,
      arrows: { to: head(isOwn), from: head(isOwn && edge.isMutual) },
      color: isOwn ? { color: this.theme.quiet, opacity: 0.9 } : { color: isWithin ? from.colour : grey, opacity },
    };
  }

  /** Each node's box on the screen: the selected one, then its neighbours, then the rest. */
  spots() {
    const scale = this.network.getScale();
    const places = this.network.getPositions();
    const rank = ({ id }) => (id === this.selectedId ? 0 : this.near.has(id) ? 1 : 2);
    return [...this.scene.nodes].sort((a, b) => rank(a) - rank(b)).map(({ id, text, size }) => ({
      ...this.network.canvasToDOM(places[id]),
      width: 2 * size * scale,
      height: 2 * size * scale,
      text,
      isStrong: id === this.selectedId,
      isFaint: this.isFaint(id),
    }));
  }
}
