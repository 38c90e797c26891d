// What the replay and the table share: the boards, the seats and the log. It draws what it is given, and knows no rule.
const ERAS = ["might", "faith", "reason"];
const CARDS = { M: "military", R: "religious", C: "civil" };
const cellOf = (name) => [name.charCodeAt(0) - 97, name.slice(1) - 1];
const setting = JSON.parse($("#setting").textContent);
const [WIDTH, HEIGHT] = [setting.map[0].length, setting.map.length];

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

const layers = ERAS.map((era) => drawMap($(`#${era} svg`), setting.map, setting.terrains));
$$(".board h2").forEach((heading, board) => (heading.onclick = () => turnTo(board)));
turnTo(0);
