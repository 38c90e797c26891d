// The map editor. The server keeps the work and proposes terrain; this page draws it and sends each edit.
const UNPAINTED = "?";
const terrains = JSON.parse($("#terrains").textContent); // each is a name, a symbol and a class
const brushes = [...terrains, ["erase", UNPAINTED, "unseen"]];
const terrainOf = (symbol) => brushes.find((each) => each[1] === symbol);
const clamp = (value, most) => Math.max(0, Math.min(most, value));
const size = () => [state.rows[0].length, state.rows.length];
const everyPlace = () => state.rows.flatMap((line, row) => [...line].map((_, column) => [column, row]));
let state = null; // the server's last word
let fitting = false, brush = "f", cursor = [0, 0];
let stroke = null; // the places that the pointer has painted since it went down
let dragged = null; // the corners, while one of them is being dragged
let queue = Promise.resolve(), waiting = 0;

// Requests go one at a time. Only the last answer is drawn, since the page already shows the edits that are on their way.
function send(name, body) {
  waiting++;
  queue = queue.then(() => fetch(`/${name}${location.search}`, { method: "POST", body }))
    .then((response) => (response.status === 413 ? { ...state, refused: "That file is too large for a photo." } : response.json()))
    .catch(() => ({ ...state, refused: "The editor's server has stopped. The terminal says where your work is." }))
    .then((news) => {
      [$("#trouble").hidden, $("#trouble").textContent] = [!news.refused, news.refused];
      if (--waiting) return;
      if (news.photo !== state?.photo) fitting = Boolean(news.photo) && (state !== null || !news.undo);
      state = news;
      [$("#columns").value, $("#rows").value] = size();
      const straight = `/straight.jpg${location.search}&of=${[state.photo, state.corners, size()]}`;
      if (state.photo && $("image").getAttribute("href") !== straight) $("image").setAttribute("href", straight);
      const photo = `/photo.jpg${location.search}&of=${state.photo}`;
      if (state.photo && $("img").getAttribute("src") !== photo) $("img").src = photo;
      draw();
    });
}

const edit = (changes) => send("edit", JSON.stringify(changes));

// Show paint at once, before the server has heard of it.
function dab(places, symbol) {
  for (const [column, row] of places) {
    const put = (line, cell) => line.slice(0, column) + cell + line.slice(column + 1);
    state.cells[row] = put(state.cells[row], symbol);
    if (symbol !== UNPAINTED) state.rows[row] = put(state.rows[row], symbol);
  }
}

function paint(places, symbol = brush) {
  dab(places, symbol);
  edit({ symbol, places });
}

function guidance() {
  const painted = state.cells.join(""), few = terrains.filter(([, symbol]) => painted.split(symbol).length <= 3);
  if (fitting) return "Drag the four rings to the outer corners of the board's squares, with a1 at the board's top left. Then go on to Paint.";
  if (!state.photo) return "Pick a terrain, and paint. With a photo of the board, a few cells are enough.";
  if (!painted.includes(UNPAINTED)) return "Every cell is painted. Erase cells to have them proposed from the photo.";
  if (few.length) return `Paint a few cells of each terrain, far apart, and the rest is proposed. Still wanted: ${few.map(([name]) => name).join(", ")}.`;
  if (state.doubtful.length) return `Doubtful cells have an orange frame. Paint them to settle them: ${state.doubtful.length} left.`;
  return "No cell is doubtful. Compare the map with the photo, correct what is wrong, and save.";
}

function draw() {
  const [columns, rows] = size(), photo = Boolean(state.photo);
  cursor = [clamp(cursor[0], columns - 1), clamp(cursor[1], rows - 1)];
  const shown = { fitting, turn: fitting, straight: photo, stages: photo, fading: photo && !fitting, map: !fitting, brushes: !fitting, clear: !fitting };
  for (const [id, show] of Object.entries(shown)) $(`#${id}`).toggleAttribute("hidden", !show);
  $("#status").textContent = guidance();
  $("#study").classList.toggle("saved", state.saved);
  $("#save").textContent = state.saved ? "Saved" : "Save";
  $("#fit").ariaPressed = fitting;
  $("#paint").ariaPressed = !fitting;
  enable($("#undo"), state.undo);
  enable($("#redo"), state.redo);
  $$("#brushes button").forEach((button, index) => {
    button.ariaPressed = brushes[index][1] === brush;
    $("small", button).textContent = state.rows.join("").split(brushes[index][1]).length - 1 || "";
  });
  Object.entries({ width: columns * CELL, height: rows * CELL }).forEach(([name, value]) => $("image").setAttribute(name, value));
  $$(".view").forEach(drawView);
  drawCursor();
  drawCorners();
}

function drawView(view) {
  const ground = view.firstElementChild, marks = view.lastElementChild, [columns, rows] = size();
  ground.replaceChildren();
  marks.replaceChildren();
  drawMap(ground, state.rows, terrains);
  if (view.id === "straight") svg(marks, "path", { class: "grid", d: gridLines((x, y) => [x * columns * CELL, y * rows * CELL]) });
  if (fitting) return;
  for (const [column, row] of state.photo ? everyPlace() : []) {
    const [, symbol, style] = terrainOf(state.cells[row][column]);
    if (symbol !== UNPAINTED) svg(marks, "circle", { class: `dot ${style}`, cx: column * CELL + 2.5, cy: row * CELL + 2.5, r: 1.6 });
  }
  for (const place of state.doubtful) square(marks, ...place, 1, 0.7, { class: "doubtful", rx: 1 });
}

function drawCursor() {
  $$(".cursor").forEach((old) => old.remove());
  if (!fitting) $$(".view").forEach((view) => square(view.lastElementChild, ...cursor, 1, -0.3, { class: "cursor", rx: 1.5 }));
  $("#here").textContent = fitting ? "" : `${cellName(...cursor)}: ${terrainOf(state.rows[cursor[1]][cursor[0]])[0]}`;
}

// The lines of the grid, where `project` takes a point of the unit square to its place in the picture.
function gridLines(project) {
  const [across, down] = size().map((count) => Array.from({ length: count + 1 }, (_, line) => line / count));
  return [...across.map((x) => `M${project(x, 0)}L${project(x, 1)}`), ...down.map((y) => `M${project(0, y)}L${project(1, y)}`)].join("");
}

// Twice the area of the triangle at each corner. All four are positive if the corners are convex and run clockwise.
const turns = (corners) => corners.map(([x, y], index) => {
  const [nextX, nextY] = corners[(index + 1) % 4], [lastX, lastY] = corners.at(index - 1);
  return (nextX - x) * (lastY - y) - (nextY - y) * (lastX - x);
});

// In perspective, a point is the bilinear mix of the corners, with each weighted by the triangle opposite to it.
function drawCorners() {
  const corners = dragged ?? state.corners, areas = turns(corners);
  $$(".corner").forEach((ring, index) => ([ring.style.left, ring.style.top] = corners[index].map((share) => `${100 * share}%`)));
  $("#photo path").setAttribute("d", gridLines((x, y) => {
    const weights = [(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y].map((mix, index) => mix * areas[(index + 2) % 4]);
    const sum = (value) => weights.reduce((total, weight, index) => total + weight * value(corners[index]), 0);
    return [sum(([x]) => x) / sum(() => 1), sum(([, y]) => y) / sum(() => 1)];
  }));
}

function moveCorner(index, from, [right, down]) {
  const box = $("#photo").getBoundingClientRect();
  const corners = from.with(index, [clamp(from[index][0] + right / box.width, 1), clamp(from[index][1] + down / box.height, 1)]);
  if (turns(corners).every((area) => area > 0.01)) dragged = corners;
  drawCorners();
}

function dropCorner() {
  if (dragged) edit({ corners: (state.corners = dragged) });
  dragged = null;
}

$$(".corner").forEach((ring, index) => {
  ring.onpointerdown = (start) => {
    ring.setPointerCapture(start.pointerId);
    ring.onpointermove = (event) => moveCorner(index, state.corners, [event.pageX - start.pageX, event.pageY - start.pageY]);
  };
  ring.onlostpointercapture = ring.onkeyup = () => {
    ring.onpointermove = null;
    dropCorner();
  };
  ring.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    moveCorner(index, dragged ?? state.corners, ARROWS[event.key].map((way) => way * (event.shiftKey ? 20 : 1)));
  };
});

for (const view of $$(".view")) {
  const placeOf = (event) => pointIn(view, event).map(Math.floor);
  const isOnMap = (place) => place.every((at, axis) => at >= 0 && at < size()[axis]);
  view.onpointerdown = (event) => {
    if (fitting || event.button || !event.isPrimary || !isOnMap(placeOf(event))) return;
    view.setPointerCapture(event.pointerId);
    [stroke, cursor] = [[], placeOf(event)];
    view.onpointermove(event);
  };
  view.onpointermove = (event) => {
    const place = placeOf(event);
    if (!state || !event.isPrimary || !isOnMap(place) || (String(place) === String(cursor) && stroke?.length !== 0)) return;
    // A quick stroke jumps over cells, so it is filled in from the last place.
    const steps = Math.max(1, ...place.map((at, axis) => Math.abs(at - cursor[axis])));
    for (let step = 1; stroke && step <= steps; step++) stroke.push(cursor.map((at, axis) => at + Math.round(((place[axis] - at) * step) / steps)));
    cursor = place;
    if (!stroke) return drawCursor();
    dab(stroke, brush);
    draw();
  };
  view.onpointerup = view.onpointercancel = (event) => {
    if (stroke && event.type === "pointerup") paint(stroke);
    else if (stroke) send("state"); // two fingers were zooming, so take the paint off again
    stroke = null;
  };
  view.onkeydown = (event) => {
    if (fitting || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) cursor = cursor.map((at, axis) => clamp(at + ARROWS[event.key][axis], size()[axis] - 1));
    else if (![" ", "Enter", "Delete", "Backspace"].includes(event.key)) return;
    if (event.shiftKey || !(event.key in ARROWS)) paint([cursor], ["Delete", "Backspace"].includes(event.key) ? UNPAINTED : brush);
    event.preventDefault();
    draw();
  };
}

brushes.forEach(([name, symbol, style], index) => {
  const button = html($("#brushes"), "button", "");
  html(button, "span", `swatch ${style}`, index + 1).after(title(name));
  html(button, "small", "");
  button.onclick = () => ((brush = symbol), draw());
});
for (const name of ["undo", "redo", "save"]) $(`#${name}`).onclick = () => send(name);
for (const name of ["fit", "paint"]) $(`#${name}`).onclick = () => ((fitting = name === "fit"), draw());
for (const input of $$("footer [type=number]")) {
  input.onchange = () => input.reportValidity() && edit({ size: [$("#columns").valueAsNumber, $("#rows").valueAsNumber] });
}
$("#turn").onclick = () => edit({ corners: (state.corners = [...state.corners.slice(1), state.corners[0]]) });
$("#clear").onclick = () => paint(everyPlace(), UNPAINTED);
$("#fading input").oninput = (event) => ($("image").style.opacity = event.target.value);
$("#load").onclick = () => $("#file").click();
$("#file").onchange = ({ target }) => {
  send("photo", target.files[0]);
  target.value = ""; // so that the same file can be picked again
};
ondragover = (event) => event.preventDefault();
ondrop = (event) => {
  event.preventDefault();
  if (event.dataTransfer.files[0]) send("photo", event.dataTransfer.files[0]);
};
onkeydown = (event) => {
  const key = event.key.toLowerCase(), command = { z: event.shiftKey ? "redo" : "undo", y: "redo", s: "save" }[key];
  if (event.ctrlKey || event.metaKey) {
    if (command) (event.preventDefault(), send(command));
  } else if (key === "n" && state.doubtful.length) {
    cursor = state.doubtful[(state.doubtful.map(String).indexOf(String(cursor)) + 1) % state.doubtful.length];
    $("#map").focus();
    draw();
  } else if (!event.target.matches("input")) $$("#brushes button")[key - 1]?.click();
};
send("state");
