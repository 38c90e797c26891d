// Moving through a replay. A place is a frame's index, such as "40", or a review's picture beside it, such as "40-better".

// A frame arrives with only what differs from the one before it, so the frames of a turn share one `turn`.
const frames = [];
for (const changed of JSON.parse($("#game").textContent)) {
  frames.push({ ...frames.at(-1), ...changed, tiles: { ...frames.at(-1)?.tiles, ...changed.tiles } });
}
const last = frames.length - 1;
const pictures = {}; // by place: a frame, the index of the frame before it, and a caption
let shown = 0, place = "0", opening = place;

const next = (test) => frames.findIndex((frame, index) => index > shown && test(frame, index));
const startOfTurn = () => frames.findIndex((frame) => frame.turn === frames[shown].turn);
// The index that each key leads to, which may be that of no frame.
const KEYS = {
  arrowleft: () => shown - 1,
  arrowright: () => shown + 1,
  arrowup: () => Math.max(startOfTurn() - 1, 0),
  arrowdown: () => next((frame, index) => frames[index + 1]?.turn !== frame.turn),
  home: () => 0,
  end: () => last,
  i: () => next((frame) => frame.events.some(([what]) => what === "income")),
};

function show(wanted) {
  const index = parseInt(wanted);
  if (!frames[index]) return;
  [shown, place] = [index, String(wanted)];
  const [frame, before, caption] = pictures[place] ?? [frames[index], index - 1];
  $("#when").textContent = `Round ${frame.turn[0]}, seat ${frame.turn[1]}'s turn, action ${index} of ${last}.`;
  $("#action").textContent = caption ?? frame.events[0][1];
  $("#slider").value = index;
  drawFrame(frame, frames[before]);
  drawLog(caption ? frame.events : frames.slice(startOfTurn(), index + 1).flatMap((each) => each.events));
  turnToward(actedOn(frame));
  dispatchEvent(new Event("shown"));
}

orders.key = (key) => show(KEYS[key]());
orders.round = (round) => show(frames.findIndex((frame) => frame.turn[0] === Number(round)));
$("#slider").oninput = (event) => show(event.target.value);
onkeydown = (event) => {
  const move = KEYS[event.key.toLowerCase()];
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(move());
};

// The place is kept in the address. Inside a report it is kept in the report's address, after the id of this frame.
const [outer, prefix] = frameElement ? [parent, `#${frameElement.id}/`] : [window, "#"];
onload = onhashchange = () => {
  show(opening);
  show(outer.location.hash.split(prefix)[1]);
};
// Browsers limit how often the address may change, so a held key or a dragged slider changes it only when let go.
onkeyup = onclick = onchange = () => outer.history.replaceState(null, "", new URL(prefix + place, outer.location.href));
