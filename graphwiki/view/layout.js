// Where nodes go. The library's physics does the work, steered so that each cluster keeps together.

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const NODE_SPACING = 40;
const STEPS_TIMES_NODES = 120_000;

/** The place-th seed of a sunflower: an even spread, and the same on every run. */
function seed(place, reach) {
  return { x: reach * Math.cos(place * GOLDEN_ANGLE), y: reach * Math.sin(place * GOLDEN_ANGLE) };
}

/** Starting positions by node id, with a disc for each group, and the springs that move them. */
function forcesOf({ nodes, edges }) {
  const starts = new Map();
  const springs = [];
  const joined = new Set(edges.flatMap((edge) => [edge.from, edge.to]));
  [...tally(nodes.map((node) => node.group)).keys()].forEach((group, place) => {
    const members = nodes.filter((node) => node.group === group);
    const centre = seed(place, place && 1.5 * NODE_SPACING * Math.sqrt(starts.size + members.length));
    members.forEach((node, rank) => {
      const offset = seed(rank, NODE_SPACING * Math.sqrt(rank));
      starts.set(node.id, { x: centre.x + offset.x, y: centre.y + offset.y });
      // With no edge to hold it, a node would drift far from the rest.
      if (rank && !joined.has(node.id)) springs.push({ from: members[rank >> 1].id, to: node.id });
    });
  });
  const groups = new Map(nodes.map((node) => [node.id, node.group]));
  springs.push(...edges.filter((edge) => groups.get(edge.from) === groups.get(edge.to)));
  return { starts, springs: springs.map(({ from, to }) => ({ from, to, hidden: true })) };
}

function physicsFor(nodeCount) {
  return {
    enabled: true,
    solver: "forceAtlas2Based",
    forceAtlas2Based: { gravitationalConstant: -70, centralGravity: 0.012, springLength: 90, springConstant: 0.06 },
    stabilization: { iterations: Math.min(400, Math.ceil(STEPS_TIMES_NODES / (nodeCount + 1))), fit: false },
  };
}
