// What the replay and the table share: drawing the frames of frames.py. It knows no rule.
// An event is its kind, its words and its area. An area is a board, a column, a row and a side.
const boards = $$(".board");
const layers = boards.map((board) => drawMap($("svg", board), map));
const actedOn = ({ events }) => events.filter(([what, , area]) => what === "action" && area).map(([, , area]) => area);
let boardShown = 0; // a narrow screen has room for only one

function turnTo(board) {
  boardShown = board;
  boards.forEach((section, index) => section.classList.toggle("shown", index === board));
}

function turnToward(areas) {
  if (areas.length && !areas.some(([board]) => board === boardShown)) turnTo(areas[0][0]);
}

function drawTile({ kind, at, area: [board, column, row, side], ruin, owner, cubes = [] }) {
  const [colour, , value] = kinds[kind], middle = (side * CELL) / 2;
  const seats = owner >= 0 ? [owner] : cubes.flatMap((count, seat) => Array(count).fill(seat));
  const tile = square(layers[board], `tile ${colour} ${ruin ? "ruin" : ""}`, column, row, side);
  add(tile, "title", "", `${ruin ? "ruined " : ""}${kind} at ${at}, value ${value}`);
  if (side > 1) {
    const face = add(tile, "g", "", "", { transform: `scale(${side / 2.4}) translate(2 ${seats.length ? 2 : 7})` });
    add(face, "path", "", "", { d: SIGNS[colour] });
    add(face, "text", "value", value, { x: 15, y: 5 });
  } else if (!seats.length) add(tile, "path", "", "", { d: SIGNS[colour] });
  const spacing = Math.min(7.5, (2 * middle - 8.5) / Math.max(1, seats.length - 1));
  seats.forEach((seat, index) => {
    const x = middle + (index - (seats.length - 1) / 2) * spacing, y = 2 * middle - 5;
    const cube = add(tile, "g", `cube seat${seat}`);
    add(cube, "circle", "", "", { cx: x, cy: y, r: 3.3 });
    add(cube, "text", "", seat, { x, y });
  });
}

// An outline has the colour of its event's tag in the log.
const drawOutline = (what, [board, ...place]) => square(layers[board], `mark is-${what}`, ...place);

function drawCards(parent, cards) {
  for (const card of cards) add(parent, "span", `card ${card}`, card);
}

const drawSeat = (parent, seat) => add(parent, "span", `chip seat${seat}`, seat);

function drawNumber(row, style, value, was) {
  const cell = add(row, "td", style, value);
  if (value !== was) add(cell, "small", value > was ? "gain" : "loss", ` ${value > was ? "+" : ""}${value - was}`);
}

// A number that differs from the frame `before` shows by how much.
function drawFrame(frame, before = frame) {
  layers.forEach(cleared);
  for (const tile of Object.values(frame.tiles)) if (tile) drawTile(tile);
  for (const [what, , area] of frame.events) if (area) drawOutline(what, area);
  for (const board of boards) {
    const pawns = cleared($(".pawns", board));
    frame.pawns.forEach((eras, seat) => eras.forEach((era) => era === board.id && drawSeat(pawns, seat)));
  }
  const table = cleared($("#seats tbody"));
  names.forEach((name, seat) => {
    const row = add(table, "tr", seat === frame.turn[1] ? "on-turn" : "");
    drawSeat(add(row, "th", "", "", { title: name }), seat).after(name);
    drawNumber(row, "ecus", frame.ecus[seat], before.ecus[seat]);
    drawCards(add(row, "td", "hand"), frame.hands[seat]);
    boards.forEach(({ id }, board) => {
      drawNumber(row, frame.pawns[seat].includes(id) ? "present" : "", frame.incomes[seat][board], before.incomes[seat][board]);
    });
  });
  const common = cleared($("#common"));
  if (frame.market) drawCards(add(common, "span", "market", "Market "), frame.market);
  if (frame.order) add(common, "span", "order", `Order of seats: ${frame.order.join(", ")}`);
  for (const round of $$(".round")) round.ariaCurrent = Number(round.value) === frame.turn[0];
}

function drawLog(events) {
  const log = cleared($("#log"));
  for (const [what, text] of events) {
    if (what === "action") add(log, "li", "", text);
    else add(add(log.lastChild, "p", "event"), "span", `tag is-${what}`, what).after(` ${text}`);
  }
  log.scrollTop = log.scrollHeight;
}

for (const symbol of terrains.keys()) drawSwatch($("#key"), symbol);
boards.forEach((section, board) => ($("h2", section).onclick = () => turnTo(board)));
turnTo(0);
