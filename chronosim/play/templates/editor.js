// The map editor. The server keeps the work and proposes terrain; this page draws it and sends each edit.
const UNPAINTED = "?";
const view = $("#map"), brushes = $$("[name=brush]");
const clamp = (value, most) => Math.max(0, Math.min(most, value));
const everyPlace = () => state.rows.flatMap((line, row) => [...line].map((_, column) => [column, row]));
const size = () => [state.rows[0].length, state.rows.length];
let state; // the server's last word
let marks; // the layer above the map
let brush, cursor = [0, 0];
let stroke = null; // the places that the pointer has painted since it went down

// Only the last reply is drawn, since the page already shows the paint that is on its way.
const send = (name, body) => post(name, body, (reply) => reply.rows && !waiting && !stroke && draw(reply));
const edit = (changes) => send("edit", JSON.stringify(changes));

// A picture's address says what it shows, so that it is fetched again only when that changes.
function showPicture(node, attribute, name, shows) {
  const address = `/${name}.jpg${location.search}&of=${shows}`;
  if (node.getAttribute(attribute) !== address) node.setAttribute(attribute, address);
}

function draw(reply) {
  state = reply;
  $("#guidance").textContent = state.wanted.length ? `Paint a few cells of each terrain, far apart. Still wanted: ${state.wanted.join(", ")}.`
    : `Check the map, and save. Doubtful cells, in an orange frame: ${state.doubtful.length}.`;
  for (const name of ["photo", "saved"]) document.body.classList.toggle(name, Boolean(state[name]));
  marks = drawMap($("#ground"), state.rows);
  moveCursor(cursor);
  if (!state.photo) return;
  showPicture($("img"), "src", "photo", state.photo);
  showPicture($("image"), "href", "straight", [state.photo, state.corners]);
  $("image").setAttribute("width", size()[0] * CELL);
  for (const [column, row] of everyPlace()) {
    if (state.cells[row][column] !== UNPAINTED) add(marks, "circle", "dot", "", { cx: column * CELL + 2, cy: row * CELL + 2, r: 1.3 });
  }
  for (const place of state.doubtful) square(marks, "mark doubtful", ...place);
  drawCorners();
}

function moveCursor(place) {
  const [column, row] = (cursor = place.map((at, axis) => clamp(at, size()[axis] - 1)));
  $(".cursor")?.remove();
  square(marks, "mark cursor", column, row);
  $("#here").textContent = `${letterOf(column)}${row + 1}: ${terrains.get(state.rows[row][column])}`;
}

// Twice the area of the triangle at each corner. All four are positive if the corners are convex and run clockwise.
const turns = (corners) => corners.map(([x, y], index) => {
  const [nextX, nextY] = corners.at(index - 3), [lastX, lastY] = corners.at(index - 1);
  return (nextX - x) * (lastY - y) - (nextY - y) * (lastX - x);
});

// In perspective, a point of an edge is a mix of its two corners, with each weighted by the triangle opposite to it.
function drawCorners() {
  const { corners } = state, areas = turns(corners), [columns, rows] = size();
  function between([from, to], share) {
    const near = (1 - share) * areas.at(from - 2), far = share * areas.at(to - 2);
    return corners[from].map((at, axis) => (near * at + far * corners[to][axis]) / (near + far));
  }
  const lines = (count, one, other) => Array.from({ length: count + 1 }, (_, line) => `M${between(one, line / count)}L${between(other, line / count)}`);
  $("#photo path").setAttribute("d", [...lines(columns, [0, 1], [3, 2]), ...lines(rows, [0, 3], [1, 2])].join(""));
  $$(".corner").forEach((ring, index) => ([ring.style.left, ring.style.top] = corners[index].map((share) => `${100 * share}%`)));
}

$$(".corner").forEach((ring, index) => {
  function move([x, y], [right, down]) {
    const box = $("#photo").getBoundingClientRect();
    const corners = state.corners.with(index, [clamp(x + right / box.width, 1), clamp(y + down / box.height, 1)]);
    if (turns(corners).every((area) => area > 0.01)) state.corners = corners;
    drawCorners();
  }
  ring.onpointerdown = (start) => {
    const from = state.corners[index];
    ring.setPointerCapture(start.pointerId);
    ring.onpointermove = (event) => move(from, [event.pageX - start.pageX, event.pageY - start.pageY]);
  };
  ring.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    move(state.corners[index], ARROWS[event.key].map((way) => way * (event.shiftKey ? 20 : 1)));
  };
  ring.onlostpointercapture = ring.onkeyup = () => {
    ring.onpointermove = null;
    edit({ corners: state.corners });
  };
});

const placeOf = (event) => pointIn(view, event).map(Math.floor);
const isOnMap = (event) => state && event.isPrimary && placeOf(event).every((at, axis) => at >= 0 && at < size()[axis]);

function dab() {
  stroke.push(cursor);
  square(marks, terrainStyle(brush), ...cursor);
}

view.onpointerdown = (event) => {
  if (event.button || !isOnMap(event)) return;
  view.setPointerCapture(event.pointerId);
  [stroke, cursor] = [[], placeOf(event)];
  dab();
};
view.onpointermove = (event) => {
  // A quick stroke jumps over cells, so the cursor walks to the pointer a cell at a time.
  while (isOnMap(event) && String(cursor) !== String(placeOf(event))) {
    const way = placeOf(event).map((at, axis) => at - cursor[axis]), steps = Math.max(...way.map(Math.abs));
    moveCursor(cursor.map((at, axis) => at + Math.round(way[axis] / steps)));
    if (stroke) dab();
  }
};
// When two fingers turn out to be zooming, the stroke is cancelled and paints nothing.
view.onpointerup = view.onpointercancel = (event) => {
  if (stroke) edit({ symbol: brush, places: event.type === "pointerup" ? stroke : [] });
  stroke = null;
};
view.onkeydown = (event) => {
  const arrow = ARROWS[event.key];
  if (!arrow && ![" ", "Enter"].includes(event.key)) return;
  event.preventDefault();
  if (arrow) moveCursor(cursor.map((at, axis) => at + arrow[axis]));
  if (!arrow || event.shiftKey) edit({ symbol: brush, places: [cursor] });
};

Object.assign(orders, {
  send: (name) => send(name),
  brush(symbol) {
    brush = symbol;
    for (const button of brushes) button.ariaPressed = button.value === symbol;
  },
  load: () => $("#file").click(),
  turn: () => edit({ corners: [...state.corners.slice(1), state.corners[0]] }),
  clear: () => edit({ symbol: UNPAINTED, places: everyPlace() }),
});
$("#fade").oninput = ({ target }) => view.style.setProperty("--cover", target.value);
$("#file").onchange = ({ target }) => {
  send("photo", target.files[0]);
  target.value = ""; // so that the same file can be picked again
};
onkeydown = (event) => (event.key === "z" && (event.ctrlKey || event.metaKey) ? send("undo") : brushes[event.key - 1]?.click());
for (const button of brushes.slice(0, -1)) drawSwatch(button, button.value);
orders.brush("f");
send("state");
