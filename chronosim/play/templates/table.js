// The game as the server tells it. moves.js lets the player pick a move, and the server judges it.
const { names, people } = JSON.parse($("#seated").textContent);
let state = null; // the server's last word on the game
let frames = [], shown = -1, timer = null; // the game so far, the frame on show, and the wait for the next one
let seat = null; // of the person at the screen, once they have asked to see their cards
let queue = Promise.resolve(), waiting = 0; // the requests that are not answered yet
let typing = false, curtainFell = 0;
const who = (seat) => `Seat ${seat}${names[seat] ? ` (${names[seat]})` : ""}`;
const ecus = (count) => `${count} écu${count === 1 ? "" : "s"}`;
const caughtUp = () => shown === frames.length - 1 && timer === null;

// Requests go one at a time. One that is no longer `wanted` when its time comes is dropped, and so is the answer to
// somebody who has left the screen meanwhile.
function send(name, text = "", { version = state?.version ?? null, wanted = () => true } = {}) {
  const sender = seat;
  waiting++;
  queue = queue.then(async () => {
    try {
      if (!wanted() || seat !== sender) return {};
      const response = await fetch(`/${name}${location.search}`, { method: "POST", body: JSON.stringify({ version, seat, text }) });
      return await response.json();
    } catch {
      return { lost: true };
    }
  }).then((answer) => {
    waiting--;
    if (answer.lost || answer.failed || name !== "state" || !$("#trouble").dataset.failed) warn(answer);
    if (seat !== sender) return {};
    if (answer.state) receive(answer.state, name);
    return answer;
  });
  return queue;
}

function warn({ lost, failed }) {
  const trouble = $("#trouble");
  trouble.hidden = !lost && !failed;
  trouble.dataset.failed = failed ?? "";
  trouble.textContent = `${lost ? "The server has stopped, or has a new address" : `Play cannot go on: ${failed}`}. ` +
    `The game is saved up to here. Carry on with: ${$("#resume").textContent}`;
}

function receive(news, name) {
  const first = state === null;
  if (news.seat !== seat) {
    // Nothing of one person's is left for the next. A new typing box has no history that Ctrl-Z could bring back.
    plan = [];
    $("#typed").replaceWith(Object.assign($("#typed").cloneNode(), { value: "" }));
  }
  [state, seat, frames] = [news, news.seat, unfold(news.frames)];
  putBack();
  if (first || name === "act" || name === "undo" || shown >= frames.length - 1) showAt(frames.length - 1, name === "act");
  else if (timer === null) showAt(shown + 1, true);
}

// Show a frame, and go on from it to the present, a step at a time.
function showAt(index, arriving = false) {
  clearTimeout(timer);
  shown = Math.min(index, frames.length - 1);
  const frame = frames[shown], behind = shown < frames.length - 1;
  const brief = !frame.acted.length && !frame.events.length;
  const onward = () => (shown < frames.length - 1 ? showAt(shown + 1, true) : ((timer = null), send("rival")));
  timer = behind || state.rival ? setTimeout(onward, $("#pace").value * (brief ? 0.4 : 1)) : null;
  draw();
  if (frame.acted.length) turnTo(frame.acted[0][0]);
  if (arriving) tilesOf(frame.new).forEach((tile) => tile?.classList.add("arriving"));
}

const tilesOf = (tiles) => tiles.map((tile) => $(`#${tile.era} .tile[data-at="${tile.at}"]`));

// The frame on show, with the player's own hand. As a turn begins, all that was done since their last is outlined.
function present() {
  const frame = frames[shown], hands = frame.hands.map((hand, owner) => (owner === seat ? state.hand ?? hand : hand));
  if (!caughtUp()) return { ...frame, hands };
  const since = frames.findLastIndex((each, index) => index === 0 || each.turn[1] === state.turn[1]);
  const acted = since < shown ? frames.slice(since + 1).flatMap((each) => each.acted) : frame.acted;
  return { ...frame, hands, acted, turn: state.turn };
}

function headline() {
  if (!caughtUp()) return frames[shown].turn[1] === seat && state.rival ? `${who(state.actor)} is thinking.` : frames[shown].text;
  if (state.outcome) return "The game is over.";
  if (!state.choices) return `${who(state.actor)} is next.`;
  const { sites, tie } = state.choices, you = people.length > 1 ? `${who(seat)}: ` : "";
  if (sites.choose) return `${you}Buildings are tied for highest. Pick the one that gives way.`;
  if (sites.shrink) return `${you}Your ${tie[0].kind} at ${tie[0].at} is downsized. Pick where the smaller tile goes.`;
  const income = setting.incomeRounds.includes(state.turn[0]) ? " You collect income when you end it." : "";
  return `${you}Your turn.${income}${Object.keys(sites).length ? " Pick a building or an action." : " No card can be played now."}`;
}

function draw() {
  const panel = !caughtUp() || state.rival ? "watching" : state.outcome ? "finished" : state.choices ? "controls" : "curtain";
  if (!$("#controls").hidden) typing = document.activeElement === $("#typed");
  if (panel === "curtain" && $("#curtain").hidden) curtainFell = performance.now();
  for (const each of $$("#desk > div")) each.hidden = each.id !== panel;
  if (typing) $("#typed").focus({ preventScroll: true }); // it lost the focus while others played
  $("#status").textContent = headline();
  $("#watching p").textContent = `${who(shown < frames.length - 1 ? frames[shown + 1].turn[1] : state.actor)} is playing.`;
  $("#curtain p").textContent = `Pass the screen to ${who(state.actor).replace("Seat", "seat")}.`;
  $("#finished p").textContent = state.outcome;
  drawLog(frames.slice(0, shown + 1));
  drawControls();
  drawMove();
}

function drawSupply() {
  const count = (card) => [...state.discards].filter((each) => each === card).length;
  const cubes = seat === null ? "" : ` Your free cubes: ${state.cubes[seat]}.`;
  html($("#common"), "span", "note", `Discards: ${Object.keys(CARDS).map((card) => `${count(card)} ${card}`).join(", ")}.${cubes}`);
}

$("#skip").onclick = () => (shown < frames.length - 1 ? showAt(frames.length - 1) : state.rival && send("rival"));
$("#log").onclick = (event) => {
  const index = $$("#log li").indexOf(event.target.closest("li"));
  if (index < 0) return;
  putBack();
  showAt(index, true);
};
$("#curtain button").onclick = () => {
  if (performance.now() - curtainFell < 500) return; // the second half of the last person's double click
  seat = state.actor;
  send("state", "", { version: null });
};
$("#review").href = `/review${location.search}`;
$("#review").onclick = () => ($("#review").textContent = "Reviewing…");
setInterval(() => waiting || send("state"), 1000); // another tab may have moved
