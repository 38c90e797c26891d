const game = JSON.parse($("#game").textContent);
const frames = unfold(game.frames);
const last = frames.length - 1;
// A place is a frame's index, such as "40", or a picture beside that frame, such as "40-round" or a review's "40-better".
const asides = {};
const watchers = []; // each is called when another place is shown
let shown = 0, place = "0";

const has = (...kinds) => (frame) => frame.events.some(([what]) => kinds.includes(what));
const after = (test) => frames.findIndex((frame, index) => index > shown && test(frame, index));
const startOf = (round) => frames.findIndex((_, index) => frames[index + 1]?.turn[0] === round);
const roundNow = () => (asides[place]?.frame ?? frames[shown]).turn[0];
for (const round of new Set(frames.slice(1).map((frame) => frame.turn[0]))) {
  const index = startOf(round), frame = { ...frames[index], turn: frames[index + 1].turn, acted: [], events: [] };
  asides[`${index}-round`] = { frame, before: frame, log: [], caption: `Round ${round} begins.` };
}
// Where each button leads, or -1 if nowhere.
const moves = {
  "turn-back": () => frames[shown].start - 1,
  back: () => shown - 1,
  next: () => after(() => true),
  "turn-next": () => after((frame, index) => frames[index + 1]?.start !== frame.start),
  income: () => after(has("income")),
  clash: () => after(has("paradox", "downsizing", "removed")),
};
const keys = {
  arrowleft: moves.back, arrowright: moves.next, arrowup: moves["turn-back"], arrowdown: moves["turn-next"],
  pageup: () => `${startOf(roundNow() - (place.endsWith("round") ? 1 : 0))}-round`, pagedown: () => `${startOf(roundNow() + 1)}-round`,
  home: () => 0, end: () => last, i: moves.income, c: moves.clash,
};

function show(wanted) {
  const index = parseInt(wanted);
  if (!frames[index]) return;
  const aside = asides[wanted], frame = aside?.frame ?? frames[index], [round, seat] = frame.turn;
  [shown, place] = [index, String(aside ? wanted : index)];
  const income = setting.incomeRounds.includes(round) ? " (income)" : "";
  $("#when").textContent = `Round ${round} of ${setting.rounds}${income}, seat ${seat}'s turn, action ${index} of ${last}.`;
  $("#action").textContent = aside?.caption ?? frame.text + (index === last && game.over ? " The game is over." : "");
  $("#slider").value = index;
  drawBoards(frame);
  drawSeats(frame, aside?.before ?? frames[index - 1]);
  drawLog(aside?.log ?? frames.slice(frame.start, index + 1));
  if (frame.acted.length) turnTo(frame.acted[0][0]);
  for (const [id, move] of Object.entries(moves)) enable($(`#${id}`), move() >= 0);
  for (const round of $$(".round")) enable(round, startOf(Number(round.textContent)) >= 0);
  for (const watcher of watchers) watcher();
}

// The place is kept in the address. Inside a report it is kept in the report's address, after the id of this frame.
const [outer, prefix] = frameElement ? [parent, `#${frameElement.id}/`] : [window, "#"];

// Browsers limit how often the address may change, so a held key or a dragged slider changes it only when let go.
function remember() {
  outer.history.replaceState(null, "", new URL(prefix + place, outer.location.href));
}

function go() {
  show(game.opening);
  if (outer.location.hash.startsWith(prefix)) show(outer.location.hash.slice(prefix.length));
}

for (const [id, move] of Object.entries(moves)) $(`#${id}`).onclick = () => show(move());
for (const round of $$(".round")) round.onclick = () => show(`${startOf(Number(round.textContent))}-round`);
$("#slider").oninput = (event) => show(event.target.value);
onkeydown = (event) => {
  const move = keys[event.key.toLowerCase()];
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(move());
};
for (const type of ["keyup", "click", "change"]) addEventListener(type, remember);
onhashchange = go;
