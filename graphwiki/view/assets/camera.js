// Which part of the drawing is in sight. It can never be moved out of sight altogether.

const MARGIN = 40;
const CLOSEST = 3;

class Camera {
  x = 0;
  y = 0;
  scale = 1;

  constructor(canvas) {
    this.canvas = canvas;
  }

  /** Show all the places. */
  fit(places) {
    const extent = (axis, room) => {
      const values = places.length ? places.map((place) => place[axis]) : [0];
      const [least, most] = [Math.min(...values), Math.max(...values)];
      return { least, most, scale: Math.max(room - 2 * MARGIN, MARGIN) / (most - least) };
    };
    const [across, down] = [extent("x", this.canvas.clientWidth), extent("y", this.canvas.clientHeight)];
    this.bounds = { across, down };
    this.scale = this.wholeScale = Math.min(across.scale, down.scale, 1.2);
    this.moveTo({ x: (across.least + across.most) / 2, y: (down.least + down.most) / 2 });
  }

  moveTo({ x, y }) {
    const within = (value, { least, most }) => Math.min(Math.max(value, least), most);
    [this.x, this.y] = [within(x, this.bounds.across), within(y, this.bounds.down)];
  }

  pan(dx, dy) {
    this.moveTo({ x: this.x - dx / this.scale, y: this.y - dy / this.scale });
  }

  /** What is under `point` stays there. */
  zoom(factor, point = this.toScreen(this)) {
    const held = this.fromScreen(point);
    this.scale = Math.min(Math.max(this.scale * factor, this.wholeScale / 2), CLOSEST);
    const moved = this.toScreen(held);
    this.pan(point.x - moved.x, point.y - moved.y);
  }

  toScreen({ x, y }) {
    const { clientWidth, clientHeight } = this.canvas;
    return { x: (x - this.x) * this.scale + clientWidth / 2, y: (y - this.y) * this.scale + clientHeight / 2 };
  }

  fromScreen({ x, y }) {
    const origin = this.toScreen(this);
    return { x: this.x + (x - origin.x) / this.scale, y: this.y + (y - origin.y) / this.scale };
  }
}
