// A mouse drags a node or the whole graph, and its wheel zooms. On a touch screen that takes two fingers,
// so that a swipe moves nothing by accident.

const STILL = 4;

function followGestures(drawing, onClick) {
  const { canvas, camera } = drawing;
  const pointers = new Map();
  const pointOf = (event) => {
    const box = canvas.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  };
  let [held, travel] = [undefined, 0];

  canvas.onpointerdown = (event) => {
    travel = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, pointOf(event));
    held = drawing.nodeAt(pointOf(event));
    if (event.pointerType !== "touch") canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const [before, now] = [pointers.get(event.pointerId), pointOf(event)];
    if (!before) {
      const node = drawing.nodeAt(now);
      canvas.title = node?.page?.path ?? node?.text ?? "";
      canvas.style.cursor = node ? "pointer" : "";
      return;
    }
    pointers.set(event.pointerId, now);
    const [dx, dy] = [now.x - before.x, now.y - before.y];
    const other = [...pointers.values()].find((point) => point !== now);
    travel += Math.hypot(dx, dy);
    if (other) {
      const apart = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
      camera.pan(dx / 2, dy / 2);
      camera.zoom(apart(now) / apart(before), { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 });
    } else if (event.pointerType === "touch" || travel < STILL) {
      return;
    } else if (held) {
      drawing.places.set(held.id, camera.fromScreen(now));
    } else {
      camera.pan(dx, dy);
    }
    drawing.paint();
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onclick = (event) => travel < 2 * STILL && onClick(drawing.nodeAt(pointOf(event)));

  const zoom = (factor, point) => {
    camera.zoom(factor, point);
    drawing.paint();
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(1.002 ** -Math.max(Math.min(event.deltaY, 120), -120), pointOf(event));
  };
  byId("zoom-in").onclick = () => zoom(1.5);
  byId("zoom-out").onclick = () => zoom(1 / 1.5);
  byId("fit").onclick = () => drawing.fit();
}
