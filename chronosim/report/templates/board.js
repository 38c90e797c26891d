// What the replay and the table share: the boards, the seats and the log. It draws what it is given, and knows no rule.
const ERAS = ["might", "faith", "reason"];
const CARDS = { M: "military", R: "religious", C: "civil" };
const CELL = 10;
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const title = (word) => word[0].toUpperCase() + word.slice(1);
const cellName = (column, row) => String.fromCharCode(97 + column) + (row + 1);
const cellOf = (name) => [name.charCodeAt(0) - 97, name.slice(1) - 1];
const setting = JSON.parse($("#setting").textContent);
const [WIDTH, HEIGHT] = [setting.map[0].length, setting.map.length];

// The sign of each terrain, as a path from the top left corner of its cell.
const SIGNS = {
  forest: "m5 2l2.3 4.6h-1.8v1.6h-1v-1.6h-1.8z",
  mountain: "m1.2 8l2.8-5.4 1.9 3.4 1-1.5 1.9 3.5z",
  river: "m1.5 5.2q1.75-2.2 3.5 0t3.5 0v.8q-1.75 2.2-3.5 0t-3.5 0z",
};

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
  return svg(parent, "rect", { x: column * CELL + inset, y: row * CELL + inset, width: size, height: size, ...attributes });
}

function icon(parent, name, x, y, size) {
  svg(parent, "use", { href: `#icon-${name}`, x: x - size / 2, y: y - size / 2, width: size, height: size });
}

// A frame arrives with only what differs from the one before it. This fills in the rest.
// `start` is the index of the first frame of its turn.
function unfold(partial, first = { buildings: [] }) {
  const frames = [];
  for (const frame of partial) {
    const before = frames.at(-1) ?? first, start = frame.turn ? frames.length : before.start;
    const kept = before.buildings.filter((tile) => !frame.gone?.includes(`${tile.era} ${tile.at}`));
    frames.push({ ...before, events: [], acted: [], new: [], ...frame, start, buildings: [...kept, ...(frame.new ?? [])] });
  }
  return frames;
}

// Several frames as one picture, with all that happened in them outlined.
function together(frames) {
  return { ...frames.at(-1), acted: frames.flatMap((frame) => frame.acted), events: frames.flatMap((frame) => frame.events) };
}

function drawMap(board) {
  board.setAttribute("viewBox", `-9 -8 ${WIDTH * CELL + 10} ${HEIGHT * CELL + 9}`);
  const axis = svg(board, "g", { class: "axis" });
  for (let column = 0; column < WIDTH; column++) svg(axis, "text", { x: column * CELL + 5, y: -4 }, cellName(column, 0)[0]);
  setting.map.forEach((_, row) => svg(axis, "text", { x: -5, y: row * CELL + 5 }, row + 1));
  const cells = setting.map.flatMap((line, row) => [...line].map((symbol, column) => ({ symbol, column, row })));
  const path = (some, shape) => some.map(({ column, row }) => `M${column * CELL} ${row * CELL}${shape}`).join("");
  svg(board, "path", { class: "ground plain", d: path(cells, "h10v10h-10z") });
  for (const [, symbol, style] of setting.terrains) {
    const some = cells.filter((cell) => cell.symbol === symbol), group = svg(board, "g", { class: style });
    svg(group, "path", { class: "ground", d: path(some, "h10v10h-10z") });
    if (SIGNS[style]) svg(group, "path", { class: "sign", d: path(some, SIGNS[style]) });
    else for (const { column, row } of some) svg(group, "text", { x: column * CELL + 5, y: row * CELL + 5 }, symbol);
  }
  for (const { column, row } of cells.filter((cell) => cell.symbol === "H")) {
    const hamlet = svg(board, "g", { class: "printed civil" });
    svg(hamlet, "title", {}, `printed hamlet at ${cellName(column, row)}`);
    square(hamlet, column, row, 1, 0.3);
    icon(hamlet, "civil", column * CELL + 5, row * CELL + 5, 7);
  }
  return svg(board, "g", {});
}

function drawTile(layer, tile) {
  const [colour, side, value] = setting.kinds[tile.kind], [column, row] = cellOf(tile.at);
  const x = (column + side / 2) * CELL, y = (row + side / 2) * CELL;
  const cubes = "owner" in tile ? [tile.owner] : (tile.cubes ?? []).flatMap((count, seat) => Array(count).fill(seat));
  const group = svg(layer, "g", { class: `tile ${colour}${tile.ruin ? " ruin" : ""}`, "data-at": tile.at });
  const holders = cubes.length ? `, cubes of seat ${cubes.join(", ")}` : "";
  svg(group, "title", {}, `${tile.ruin ? "ruined " : ""}${tile.kind} at ${tile.at}, value ${value}${holders}`);
  square(group, column, row, side, 0.4, { rx: 1.2 });
  if (side > 1) {
    const top = cubes.length ? y - 2.2 * side : y;
    icon(group, colour, x - 1.7 * side, top, 4.2 * side);
    svg(group, "text", { x: x + 2.3 * side, y: top + 0.3, "font-size": 3 + 2.2 * side }, value);
  } else if (!cubes.length) icon(group, colour, x, y, 7);
  const spacing = Math.min(7.5, (side * CELL - 8.5) / Math.max(1, cubes.length - 1));
  cubes.forEach((seat, index) => {
    const cx = x + (index - (cubes.length - 1) / 2) * spacing, cy = side > 1 ? y + 2.4 * side : y;
    const cube = svg(group, "g", { class: `cube seat${seat}` });
    svg(cube, "circle", { cx, cy, r: 3.3 });
    svg(cube, "text", { x: cx, y: cy }, seat);
  });
  return group;
}

function drawOutline(what, [board, column, row, side]) {
  square(layers[board], column, row, side, -0.4, { class: `mark is-${what}`, rx: 1.6 });
}

// An outline has the colour of its event's tag. The tags stand above the board, where they hide no building.
function drawMarks(frame) {
  const rank = ([what]) => ["join", "echo", "paradox"].indexOf(what); // later ones are drawn on top
  const events = frame.events.filter(([, , area]) => area).sort((one, other) => rank(one) - rank(other));
  for (const area of frame.acted) drawOutline("action", area);
  for (const [what, , area] of events) drawOutline(what, area);
  $$(".board").forEach((section, board) => {
    section.classList.toggle("touched", Boolean($(".mark", section)));
    $(".happened", section).replaceChildren();
    const here = new Set(events.filter(([, , area]) => area[0] === board).map(([what]) => what));
    for (const what of here) html($(".happened", section), "span", `tag is-${what}`, what);
  });
}

function drawBoards(frame) {
  ERAS.forEach((era, board) => {
    layers[board].replaceChildren();
    frame.buildings.filter((tile) => tile.era === era).forEach((tile) => drawTile(layers[board], tile));
    const seats = frame.pawns.flatMap((pawns, seat) => pawns.filter((at) => at === board).map(() => seat));
    const pawns = $(`#${era} .pawns`);
    pawns.textContent = seats.length ? "" : "no pawns";
    for (const seat of seats) html(pawns, "span", `pawn seat${seat}`, seat).title = `a pawn of seat ${seat}`;
  });
  drawMarks(frame);
}

// A narrow screen has room for one board.
function turnTo(board) {
  $$(".board").forEach((section, index) => section.classList.toggle("shown", index === board));
}

function drawCards(parent, cards, tag = "span") {
  return [...cards].map((card) => html(parent, tag, `card ${CARDS[card] ?? "unseen"}`, card));
}

// With `before`, each number that differs from it shows by how much.
function drawSeats(frame, before = frame) {
  const number = (cell, value, was) => {
    cell.textContent = value;
    if (value !== was) html(cell, "small", value > was ? "gain" : "loss", value > was ? `+${value - was}` : `−${was - value}`);
  };
  $$("#seats tbody tr").forEach((row, seat) => {
    row.className = seat === frame.turn[1] ? "on-turn" : "";
    number($(".ecus", row), frame.ecus[seat], before.ecus[seat]);
    $(".hand", row).replaceChildren();
    drawCards($(".hand", row), frame.hands[seat]);
    $$(".pay", row).forEach((cell, board) => {
      number(cell, frame.incomes[seat][board], before.incomes[seat][board]);
      cell.classList.toggle("present", frame.pawns[seat].includes(board));
    });
  });
  $("#common").replaceChildren();
  if (frame.market) drawCards(html($("#common"), "span", "market", "Market "), frame.market);
  if (frame.order) {
    const order = html($("#common"), "span", "order", "Order ");
    for (const seat of frame.order) html(order, "span", `chip seat${seat}`, seat);
  }
  for (const round of $$(".round")) round.setAttribute("aria-current", Number(round.textContent) === frame.turn[0]);
}

function drawEvents(parent, events) {
  for (const [what, text] of events) {
    const line = html(parent, "p", "event");
    html(line, "span", `tag is-${what}`, what);
    line.append(` ${text}`);
  }
}

function drawLog(frames) {
  const log = $("#log");
  log.replaceChildren();
  frames.forEach((frame, index) => {
    const line = html(log, "li", index === frames.length - 1 ? "current" : "");
    line.classList.toggle("first", index > 0 && frame.start !== frames[index - 1].start);
    const [, seat, rest] = frame.text.match(/^Seat (\d)(.*)/) ?? [];
    line.append(seat ? "Seat " : frame.text);
    if (seat) html(line, "span", `chip seat${seat}`, seat).after(rest);
    drawEvents(line, frame.events);
  });
  log.scrollTop = log.scrollHeight;
}

// Unlike a disabled button, this one keeps the keyboard's focus.
const enable = (button, enabled) => button.setAttribute("aria-disabled", !enabled);

const layers = ERAS.map((era) => drawMap($(`#${era} svg`)));
$$(".board h2").forEach((heading, board) => (heading.onclick = () => turnTo(board)));
turnTo(0);
