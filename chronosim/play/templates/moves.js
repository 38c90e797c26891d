// Picking a move. The server says where each tool may go, and what a move would do or why it is refused.
let tool = null; // a kind of building, or a verb
let aim = null; // the square pointed at: board, column, row and side
let pinned = false; // the move stays when the pointer leaves
let asked = null, answer = null; // the text of the move, and what the server said of it
let marked = []; // places in the hand
let plan = []; // what is left of a hint

const myMove = () => Boolean(state?.choices) && caughtUp();
const sitesOf = (tool) => state.choices.sites[tool] ?? {};
const onBoards = () => myMove() && tool !== null && !["travel", "swap", "exchange", "end"].includes(tool);
const areaOf = (tile) => [ERAS.indexOf(tile.era), ...cellOf(tile.at), setting.kinds[tile.kind][1]];
const overlap = ([board, column, row, side], [other, x, y, size]) =>
  board === other && column < x + size && x < column + side && row < y + size && y < row + side;
const tileUnder = (area) => frames[shown].buildings.find((tile) => overlap(areaOf(tile), area));
const markedCards = () => [...state.hand].filter((_, place) => marked.includes(place)).join("");

function putBack() {
  [aim, pinned, asked, answer, marked] = [null, false, null, null, []];
  tool = ["choose", "shrink"].find((verb) => state.choices?.sites[verb]) ?? null;
  if (tool) setTimeout(() => turnTo(ERAS.indexOf(Object.keys(sitesOf(tool))[0])));
}

const sideOfTool = () => setting.kinds[tool === "shrink" ? state.choices.shrunk : tool]?.[1] ?? 1;

// The square that the tool would take with its centre near a point, in cells.
function squareAt(board, x, y) {
  const side = sideOfTool(), within = (centre, size) => Math.max(0, Math.min(size - side, Math.round(centre - side / 2)));
  const area = [board, within(x, WIDTH), within(y, HEIGHT), side];
  return setting.kinds[tool] || tool === "shrink" || !tileUnder(area) ? area : areaOf(tileUnder(area));
}

// Off the offered sites, the verb only decides which of the engine's refusals is shown.
function textFor(area) {
  const era = ERAS[area[0]], at = cellName(area[1], area[2]);
  if (!setting.kinds[tool]) return `${tool} ${era} ${at}`;
  return `${sitesOf(tool)[era]?.[at]?.[0] ?? (tileUnder(area) && area[3] > 1 ? "upgrade" : "build")} ${era} ${tool} ${at}`;
}

async function ask(text) {
  asked = text;
  const reply = text === null ? {} : await send("preview", text, { wanted: () => asked === text });
  if (asked !== text) return;
  answer = text === null ? null : reply;
  drawMove();
}

function point(area, pin) {
  const moved = String(area) !== String(aim);
  [aim, pinned] = [area, pin];
  if (moved) ask(area && textFor(area));
  else if (pin) drawMove();
}

async function propose(text) {
  [aim, pinned] = [null, true];
  await ask(text);
  const area = answer?.preview?.frames.at(-1).acted?.[0];
  if (area) turnTo(area[0]);
}

async function play(text) {
  plan = text === plan[0] ? plan.slice(1) : [];
  const reply = await send("act", text);
  if (reply.refused) {
    putBack();
    [plan, pinned, asked, answer] = [[], true, text, reply];
    drawControls();
    drawMove();
  } else if (plan.length && myMove() && !tool) propose(plan[0]);
  return reply;
}

// A click can come before the answer to the pointer's last move.
async function confirmMove() {
  const text = asked;
  await queue;
  await null;
  if (asked === text && answer?.preview) play(answer.preview.move);
}

// When a tool has no move on offer, the page asks for one of these, so that the engine says why not.
const SAMPLES = {
  exchange: (_, card) => `exchange ${card}`,
  swap: ({ market }, card) => `swap ${[...market].find((each) => each !== card) ?? card} ${card}`,
  travel: ({ pawns }) => `travel ${ERAS[pawns[seat][0]]} ${ERAS[(pawns[seat][0] + 1) % ERAS.length]}`,
};

function pickTool(name) {
  if (!myMove() || state.choices.tie.length) return;
  const again = tool === name;
  putBack();
  [tool, plan] = [again ? null : name, []];
  const boards = ERAS.map((era) => Object.values(sitesOf(tool)[era] ?? {})[0]?.[1] ?? Infinity);
  if (boards[$$(".board").indexOf($(".board.shown"))] === Infinity && Math.min(...boards) < Infinity) turnTo(boards.indexOf(Math.min(...boards)));
  if (tool === "end") propose("end");
  else if (tool in SAMPLES && !state.choices.others[tool]) propose(SAMPLES[tool](present(), state.hand[0] ?? "M"));
  drawControls();
  drawMove();
  $(".boards").scrollIntoView({ block: "start" }); // on a phone, the hand and the move are just below
}

// A card leads through the buildings of its colour, unless cards are being marked to exchange or to keep.
function pickCard(place) {
  if (tool === "end" || tool === "exchange") return markCard(place);
  const kinds = Object.keys(setting.kinds).filter((kind) => setting.kinds[kind][0] === CARDS[state.hand[place]]);
  kinds.sort((one, other) => setting.kinds[one][1] - setting.kinds[other][1]);
  const possible = kinds.filter((kind) => kind in state.choices.sites);
  pickTool(possible[(possible.indexOf(tool) + 1) % possible.length] ?? kinds[0]);
}

function markCard(place) {
  marked = marked.includes(place) ? marked.filter((each) => each !== place) : [...marked, place];
  $$("#hand .card").forEach((card, each) => card.setAttribute("aria-pressed", marked.includes(each)));
  propose(marked.length || tool === "end" ? `${tool} ${markedCards()}` : null);
}

function nudge(key) {
  const [board, column, row, side] = aim ?? [$$(".board").indexOf($(".board.shown")), WIDTH >> 1, HEIGHT >> 1, 1];
  const stride = (side + 3 - sideOfTool()) / 2 - 0.5, [across, down] = ARROWS[key];
  point(squareAt(board, column + side / 2 + across * stride, row + side / 2 + down * stride), true);
}

function cancel() {
  putBack();
  plan = [];
  drawControls();
  drawMove();
}

$$(".board svg").forEach((picture, board) => {
  const under = (event) => {
    const [x, y] = pointIn(picture, event), fits = (state.choices.boards[tool] ?? ERAS[board]) === ERAS[board];
    return fits && x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT ? squareAt(board, x, y) : null;
  };
  const roaming = (event) => onBoards() && event.pointerType === "mouse" && (!pinned || answer?.refused);
  picture.onpointermove = (event) => roaming(event) && point(under(event), false);
  picture.onpointerleave = (event) => roaming(event) && point(null, false);
  picture.onclick = (event) => {
    if (!onBoards()) return;
    const area = under(event);
    if (area && pinned && String(area) === String(aim)) confirmMove();
    else point(area, area !== null);
  };
});
for (const each of $$("[data-tool]")) each.onclick = () => pickTool(each.dataset.tool);
// Ending can't be undone, so if the turn could still do something, it has to be confirmed with another button.
$("#end").onclick = () => {
  const { sites, others, richer } = state.choices;
  if (!Object.keys(sites).length && !richer && others.end.length === 1) play("end");
  else if (tool !== "end") pickTool("end");
};
$("#undo").onclick = () => state.undo && ((plan = []), send("undo"));
$("#hint").onclick = async () => {
  const { hint } = await send("hint");
  if (!hint) return;
  putBack();
  plan = hint;
  drawControls();
  propose(plan[0]);
};
$("#typing").onsubmit = async (event) => {
  event.preventDefault();
  const text = $("#typed").value;
  if (!text.trim()) return pinned && confirmMove();
  const { refused } = await play(text);
  if (!refused) $("#typed").value = "";
  else if (!/[,;]/.test(text) && (await send("preview", text)).preview) {
    $("#typed").value = ""; // it lacks only a travel or a surcharge, which is offered
    propose(text);
  }
};
onkeydown = (event) => {
  if (!myMove() || event.target.matches("input, select") || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") cancel();
  else if (event.key in ARROWS && onBoards()) nudge(event.key);
  else if (event.key === "Enter" && pinned && aim && !$("#move").contains(event.target)) confirmMove();
  else return;
  event.preventDefault();
};
