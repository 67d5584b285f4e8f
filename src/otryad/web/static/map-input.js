// Mouse, touch and keyboard, all turned into the same few calls on the tool in hand:
//   begin(point, slack) gives a gesture, or nothing if a drag from there should pan; click(point, slack) is for such a place
//   a gesture has move(point), end(point, hasMoved) and cancel(); one that is `quick` needs no second press from the keyboard

const SLIP = { mouse: 4, pen: 6, touch: 9 };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function listen(view, { tool, hover, command, nextUnit }) {
  const { board } = view;
  const fingers = new Map();
  let gesture = null;
  let press = null;
  let cursor = null;
  let pickedUpAt = null;

  const pxOf = (event) => {
    const { left, top } = board.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  function cancel() {
    gesture?.cancel?.();
    gesture = null;
    view.draw();
  }

  function finish(point, hasMoved) {
    const ended = gesture;
    gesture = null;
    ended.end(point, hasMoved);
    view.draw();
  }

  function aim(point) {
    cursor = point;
    gesture?.move?.(point);
    hover(point);
    view.draw({ onlyHand: !gesture });
  }

  board.addEventListener("pointerdown", (event) => {
    const px = pxOf(event);
    board.setPointerCapture(event.pointerId);
    board.classList.remove("keyed");
    fingers.set(event.pointerId, px);
    cancel();
    press = fingers.size === 1 && event.button === 0 ? { px, hasMoved: false, slack: event.pointerType === "touch" ? 10 : 2 } : null;
    if (press) gesture = tool().begin?.(view.point(px), press.slack);
    if (press) aim(view.point(px));
  });

  board.addEventListener("pointermove", (event) => {
    const [px, last] = [pxOf(event), fingers.get(event.pointerId)];
    if (!last) return aim(view.point(px));
    if (press && !press.hasMoved && Math.hypot(px.x - press.px.x, px.y - press.px.y) < (SLIP[event.pointerType] ?? 4)) return;
    if (press) press.hasMoved = true;
    fingers.set(event.pointerId, px);
    if (gesture) return aim(view.point(px));
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    if (!other) return view.pan(px.x - last.x, px.y - last.y);
    const apart = (one) => Math.max(1, Math.hypot(one.x - other.x, one.y - other.y));
    view.pan((px.x - last.x) / 2, (px.y - last.y) / 2);
    view.zoom(apart(px) / apart(last), { x: (px.x + other.x) / 2, y: (px.y + other.y) / 2 });
  });

  board.addEventListener("pointerup", (event) => {
    fingers.delete(event.pointerId);
    if (!press) return;
    const { px, hasMoved, slack } = press;
    press = null;
    if (gesture) finish(view.point(hasMoved ? pxOf(event) : px), hasMoved);
    else if (!hasMoved) tool().click?.(view.point(px), slack);
  });

  board.addEventListener("pointercancel", (event) => {
    fingers.delete(event.pointerId);
    press = null;
    cancel();
  });

  // The click that follows a tap would land in a dialog that the tap has just opened.
  board.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  board.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && !gesture && (hover(null), view.draw()));
  board.addEventListener("contextmenu", (event) => event.preventDefault());
  board.addEventListener("wheel", (event) => {
    event.preventDefault();
    view.zoom(2 ** (-event.deltaY / (event.deltaMode ? 12 : event.ctrlKey ? 100 : 400)), pxOf(event));
  }, { passive: false });

  function goTo(point) {
    view.reveal(point);
    aim(point);
  }

  function enter(point) {
    if (gesture) return finish(point, point !== pickedUpAt);
    pickedUpAt = point;
    gesture = tool().begin?.(point, 0);
    if (!gesture) tool().click?.(point, 0);
    else if (gesture.quick) finish(point, false);
    else aim(point);
  }

  board.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const at = cursor ?? view.snap(view.point({ x: view.width / 2, y: view.height / 2 }));
    const zoom = { "+": "in", "=": "in", "-": "out", 0: "fit" }[event.key];
    if (event.key in ARROWS) {
      const [across, down] = ARROWS[event.key].map((way) => way * view.step * (event.shiftKey ? 5 : 1));
      goTo(view.snap({ x: at.x + across, y: at.y + down }));
    } else if (event.key === "Enter" || event.key === " ") enter(at);
    else if (event.key === "Escape") gesture ? cancel() : tool().escape?.();
    else if (event.code === "KeyN") goTo(nextUnit(event.shiftKey ? -1 : 1) ?? at);
    else if (zoom) command(zoom);
    else if (/^[1-9]$/.test(event.key)) command(Number(event.key));
    else return;
    board.classList.add("keyed");
    event.preventDefault();
  });

  return { cancel };
}
