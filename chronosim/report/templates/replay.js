"use strict";
const game = JSON.parse(document.getElementById("game").textContent);
const ERAS = ["might", "faith", "reason"];
const CARDS = { M: "military", R: "religious", C: "civil" };
const TERRAIN = { f: ["forest", "♣\ufe0e"], m: ["mountain", "▲"], "~": ["river", "~"] };
const CELL = 10;
const $ = (selector, within = document) => within.querySelector(selector);

// Each step holds only what it changed; a frame holds everything.
const frames = [];
for (const step of game.steps) {
  const before = frames.at(-1) ?? { buildings: [] };
  const kept = before.buildings.filter((tile) => !step.gone?.includes(`${tile.era} ${tile.at}`));
  const start = step.turn ? frames.length : before.start;
  frames.push({ ...before, events: [], acted: null, ...step, start, buildings: [...kept, ...(step.new ?? [])] });
}
const last = frames.length - 1;
let shown = 0;

function html(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function svg(parent, tag, attributes, text = "") {
  const node = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function square(parent, column, row, side, inset, attributes = {}) {
  const size = side * CELL - 2 * inset;
  svg(parent, "rect", { x: column * CELL + inset, y: row * CELL + inset, width: size, height: size, ...attributes });
}

function drawMap(board) {
  const width = game.map[0].length;
  board.setAttribute("viewBox", `-9 -8 ${width * CELL + 10} ${game.map.length * CELL + 9}`);
  const axis = svg(board, "g", { class: "axis" });
  for (let column = 0; column < width; column++) {
    svg(axis, "text", { x: column * CELL + 5, y: -4 }, String.fromCharCode(97 + column));
  }
  game.map.forEach((cells, row) => {
    svg(axis, "text", { x: -5, y: row * CELL + 5 }, row + 1);
    [...cells].forEach((cell, column) => {
      const [name, sign] = cell === "H" ? ["civil", "H"] : (TERRAIN[cell] ?? ["plain"]);
      const ground = svg(board, "g", { class: `ground ${name}` });
      square(ground, column, row, 1, 0);
      if (sign) svg(ground, "text", { x: column * CELL + 5, y: row * CELL + 5 }, sign);
    });
  });
  return svg(board, "g", {});
}

function drawTile(layer, tile) {
  const [colour, side, value] = game.kinds[tile.kind];
  const column = tile.at.charCodeAt(0) - 97, row = tile.at.slice(1) - 1;
  const x = (column + side / 2) * CELL, y = (row + side / 2) * CELL;
  const cubes = "owner" in tile ? [tile.owner] : (tile.cubes ?? []).flatMap((count, seat) => Array(count).fill(seat));
  const group = svg(layer, "g", { class: `tile ${colour}${tile.ruin ? " ruin" : ""}`, "data-at": tile.at });
  const holders = cubes.length ? `, cubes of seat ${cubes.join(", ")}` : "";
  svg(group, "title", {}, `${tile.ruin ? "ruined " : ""}${tile.kind} at ${tile.at}, value ${value}${holders}`);
  square(group, column, row, side, 0.5, { rx: 1 });
  if (side > 1 || !cubes.length) svg(group, "text", { x, y: cubes.length ? y - 4.5 : y, "font-size": 4 + 2 * side }, value);
  const spacing = Math.min(7.5, (side * CELL - 8.5) / Math.max(1, cubes.length - 1));
  cubes.forEach((seat, index) => {
    const cx = x + (index - (cubes.length - 1) / 2) * spacing, cy = side > 1 ? y + 2.3 * side : y;
    const cube = svg(group, "g", { class: `cube seat${seat}` });
    svg(cube, "circle", { cx, cy, r: 3.4 });
    svg(cube, "text", { x: cx, y: cy }, seat);
  });
}

function drawOutline(what, [board, column, row, side]) {
  square(svg(layers[board], "g", { class: `mark is-${what}` }), column, row, side, 0, { class: "outline", rx: 1 });
  return { board, x: (column + side / 2) * CELL, y: (row + side / 2) * CELL, width: side * CELL, height: side * CELL };
}

// The name goes above or below its outline, in the nearest place that covers no outline and no other name.
function drawName(what, outline, taken) {
  const width = what.length * 3.5 + 4, height = 8, { board } = outline;
  const x = Math.max(width / 2, Math.min(game.map[0].length * CELL - width / 2, outline.x));
  const places = [0, 10, 20, 30, 40].flatMap((far) => [-1, 1].map((way) => outline.y + way * (outline.height / 2 + 5 + far)));
  const clear = (y, box) => box.board !== board ||
    Math.abs(box.y - y) >= (box.height + height) / 2 || Math.abs(box.x - x) >= (box.width + width) / 2;
  const y = places.find((y) => y > -6 && y < game.map.length * CELL && taken.every((box) => clear(y, box))) ?? outline.y;
  taken.push({ board, x, y, width, height });
  const mark = svg(layers[board], "g", { class: `mark is-${what}` });
  svg(mark, "rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 1.5 });
  svg(mark, "text", { x, y }, what);
}

function drawMarks(frame) {
  const rank = ([what]) => ["join", "echo", "paradox"].indexOf(what); // later ones are drawn on top
  const events = frame.events.filter(([, , area]) => area).sort((one, other) => rank(one) - rank(other));
  const acted = frame.acted ? [drawOutline("action", frame.acted)] : [];
  const outlines = events.map(([what, , area]) => drawOutline(what, area));
  const taken = [...acted, ...outlines];
  events.map(([what], index) => [what, outlines[index]]).reverse().forEach((named) => drawName(...named, taken));
}

function drawBoards(frame) {
  ERAS.forEach((era, board) => {
    layers[board].replaceChildren();
    frame.buildings.filter((tile) => tile.era === era).forEach((tile) => drawTile(layers[board], tile));
    const seats = frame.pawns.flatMap((pawns, seat) => pawns.filter((at) => at === board).map(() => seat));
    const pawns = $(`#${era} .pawns`);
    pawns.textContent = seats.length ? "pawns " : "no pawns";
    seats.forEach((seat) => html(pawns, "span", `chip seat${seat}`, seat));
  });
  drawMarks(frame);
}

function drawSeats(frame) {
  document.querySelectorAll("tbody tr").forEach((row, seat) => {
    row.className = seat === frame.turn[1] ? "on-turn" : "";
    $(".ecus", row).textContent = frame.ecus[seat];
    $(".hand", row).replaceChildren();
    for (const card of frame.hands[seat]) html($(".hand", row), "span", `card ${CARDS[card]}`, card);
    row.querySelectorAll(".pay").forEach((cell, board) => {
      const pawns = frame.pawns[seat].filter((at) => at === board).length;
      cell.textContent = `${"♟\ufe0e".repeat(pawns)} ${frame.incomes[seat][board]}`;
      cell.classList.toggle("present", pawns > 0);
    });
  });
}

function drawLog(frame) {
  $("#log").replaceChildren();
  for (const step of frames.slice(frame.start, shown + 1)) {
    const item = html($("#log"), "li", step === frame ? "current" : "", step.text);
    for (const [what, text] of step.events) {
      const line = html(item, "p", "");
      html(line, "span", `tag is-${what}`, what);
      line.append(` ${text}`);
    }
  }
}

const isClash = (frame) => frame.events.some(([what]) => ["paradox", "downsizing", "removed"].includes(what));
const endsTurn = (frame, index) => frames[index + 1]?.start !== frame.start;
const after = (test) => frames.findIndex((frame, index) => index > shown && test(frame, index));
// Where each button leads, or -1 if nowhere.
const moves = {
  "turn-back": () => frames[shown].start - 1,
  back: () => shown - 1,
  next: () => after(() => true),
  "turn-next": () => after(endsTurn),
  clash: () => after(isClash),
};
const keys = {
  ArrowLeft: moves.back, ArrowRight: moves.next, ArrowUp: moves["turn-back"], ArrowDown: moves["turn-next"],
  Home: () => 0, End: () => last, c: moves.clash, C: moves.clash,
};

function show(index) {
  if (!frames[index]) return;
  shown = index;
  const frame = frames[index], [round, seat] = frame.turn;
  const income = game.incomeRounds.includes(round) ? " (income)" : "";
  $("#when").textContent = `Round ${round} of ${game.rounds}${income}, seat ${seat}'s turn, action ${index} of ${last}.`;
  $("#action").textContent = frame.text + (index === last ? " The game is over." : "");
  $("#slider").value = index;
  drawBoards(frame);
  drawSeats(frame);
  drawLog(frame);
  for (const [id, move] of Object.entries(moves)) $(`#${id}`).disabled = move() < 0;
}

const layers = ERAS.map((era) => drawMap($(`#${era} svg`)));
for (const [id, move] of Object.entries(moves)) $(`#${id}`).onclick = () => show(move());
$("#slider").oninput = (event) => show(Number(event.target.value));
onkeydown = (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(keys[event.key]());
};
onhashchange = () => show(Number(location.hash.slice(1)));
show(0);
onhashchange();
