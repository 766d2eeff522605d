// Where nodes go. Each cluster is arranged by springs, and then the clusters are packed side by side.

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const SPACING = 70;
const MOST_PAIRS_COMPARED = 40_000_000;

/** The place-th seed of a sunflower: an even spread, and the same on every run. */
function seed(place, step) {
  const reach = step * Math.sqrt(place);
  return { x: reach * Math.cos(place * GOLDEN_ANGLE), y: reach * Math.sin(place * GOLDEN_ANGLE) };
}

/** Positions by node id. */
function layOut({ nodes, edges }) {
  const groups = Map.groupBy(nodes, (node) => node.page?.cluster);
  const pairs = [...groups.values()].reduce((sum, members) => sum + members.length ** 2 / 2, 0);
  const steps = Math.min(250, Math.ceil(MOST_PAIRS_COMPARED / pairs));
  const places = new Map();
  const discs = [];
  for (const members of [...groups.values()].sort((a, b) => b.length - a.length)) {
    const own = new Map(members.map((node, rank) => [node.id, seed(rank, SPACING * 0.7)]));
    const springs = edges.filter(({ from, to }) => own.has(from) && own.has(to));
    if (springs.length) relax([...own.values()], springs.map(({ from, to }) => [own.get(from), own.get(to)]), steps);
    const radius = SPACING * 0.5 + Math.max(...[...own.values()].map(({ x, y }) => Math.hypot(x, y)));
    const centre = freePlace(radius, discs);
    discs.push({ ...centre, radius });
    for (const [id, { x, y }] of own) places.set(id, { x: centre.x + x, y: centre.y + y });
  }
  return places;
}

/** All points push each other away, springs pull pairs together, and gravity keeps the whole round. */
function relax(points, springs, steps) {
  const degrees = tally(springs.flat());
  for (let step = 0; step < steps; step++) {
    for (const point of points) Object.assign(point, { dx: -point.x * 0.9, dy: -point.y * 0.9 });
    const push = (a, b, force) => {
      const [x, y] = [(a.x - b.x) * force, (a.y - b.y) * force];
      a.dx += x, a.dy += y, b.dx -= x, b.dy -= y;
    };
    for (let first = 1; first < points.length; first++) {
      for (let second = 0; second < first; second++) {
        const [a, b] = [points[first], points[second]];
        push(a, b, SPACING ** 2 / ((a.x - b.x) ** 2 + (a.y - b.y) ** 2 + 1));
      }
    }
    // A hub would otherwise pull all its neighbours into a knot.
    for (const [a, b] of springs) push(a, b, -0.9 / Math.sqrt(Math.min(degrees.get(a), degrees.get(b))));
    const furthest = SPACING * (1 - step / steps) ** 2;
    for (const point of points) {
      const share = Math.min(0.3, furthest / (Math.hypot(point.dx, point.dy) || 1));
      point.x += point.dx * share, point.y += point.dy * share;
    }
  }
}

function freePlace(radius, discs) {
  for (let place = 0; ; place++) {
    const { x, y } = seed(place, radius / 3);
    if (discs.every((disc) => Math.hypot(disc.x - x, disc.y - y) >= disc.radius + radius)) return { x, y };
  }
}
