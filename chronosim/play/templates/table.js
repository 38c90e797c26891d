// The table. The server knows the game, and words the desk and the move. This page shows them, and says what is picked.
let state = {}; // the server's last word on the game
let pick = {}, answer = {}; // the move that is being picked, and what the server said of it
let typing = false, curtainFell = 0, timer;
let pace = 1100; // milliseconds between a rival's actions

// A reply is dropped if its person has left the screen meanwhile, or has picked something else.
function send(name, more) {
  const { version, seat } = state, picked = pick;
  return post(name, JSON.stringify({ version, seat, ...more }), (reply) => {
    if (seat !== state.seat) return;
    if (reply.state) showState(reply.state);
    if (reply.state || ("move" in reply && pick === picked)) showMove(reply);
  });
}

// A pick that another has overtaken is never sent.
async function choose(wanted, name = "preview") {
  pick = wanted;
  await queue;
  if (pick === wanted) await send(name, wanted);
}

// After one move of a hint, the next is shown.
async function play(text) {
  const hinted = answer.hint?.length;
  await send("act", (pick = { text }));
  if (hinted && state.undo && state.deciding) choose({}, "hint");
}

// Each element of the HTML gives its content to the page's element of the same id. The keyboard's focus stays put.
function fill(html) {
  const focused = $("main button:focus")?.textContent;
  for (const part of [...document.createRange().createContextualFragment(html).children]) {
    $(`#${part.id}`).replaceChildren(...part.childNodes);
  }
  $$("main button").find((button) => button.textContent === focused)?.focus();
}

// The whole desk is replaced, so nothing of one person's is left for the next, not even in the typing box's history.
function showState(news) {
  [state, pick] = [news, {}];
  fill(state.desk);
  if (typing) $("#typed")?.focus({ preventScroll: true });
  curtainFell = performance.now();
  clearTimeout(timer);
  if (state.rival) timer = setTimeout(send, pace, "step");
  drawLog(state.log);
}

function showMove(reply) {
  answer = reply;
  const { move = "", tool, preview, spots, refused, aim } = answer, frame = preview?.frame ?? state.frame;
  fill(`<section id="move">${move.trim()}</section>`);
  for (const button of $$("#tools button")) button.ariaPressed = button.value === tool;
  if (!pick.text) for (const card of $$("#hand button")) card.ariaPressed = false;
  if (!pick.point) turnToward(spots && !preview ? spots.map(([area]) => area) : actedOn(frame));
  drawFrame({ ...frame, hands: state.frame.hands }, state.frame);
  for (const [[board, column, row, side], style] of spots ?? []) {
    add(layers[board], "circle", `spot ${style}`, "", { cx: (column + side / 2) * CELL, cy: (row + side / 2) * CELL });
  }
  if (aim && refused) drawOutline("refused", aim);
}

function nudge(key) {
  const [board, x, y] = pick.point ?? [boardShown, map[0].length / 2, map.length / 2], [across, down] = ARROWS[key];
  choose({ tool: answer.tool, point: [board, x + across, y + down] });
}

Object.assign(orders, {
  tool(tool) {
    choose({ tool });
    $(".boards").scrollIntoView(); // on a phone, the hand and the move are just below
    $("#holding").scrollIntoView({ block: "nearest" }); // or, if it is held sideways, beside them
  },
  // Cards are marked to be kept, or else to be exchanged.
  card(_, button) {
    button.ariaPressed = button.ariaPressed !== "true";
    const tool = answer.tool === "end" ? "end" : "exchange";
    const cards = $$("#hand [aria-pressed=true]").map((each) => each.textContent).join("");
    choose({ tool, text: cards && `${tool} ${cards}` });
  },
  text: (text) => choose({ ...pick, hovering: false, text }),
  hint: () => choose({}, "hint"),
  send: (name) => send(name),
  act: play,
  nudge,
  // A click just after the curtain fell is the second half of the last person's double click.
  lift: () => performance.now() - curtainFell > 500 && send("state", { version: null, seat: state.actor }),
});
$$(".board svg").forEach((picture, board) => {
  const pointAt = (event, hovering) => choose({ tool: answer.tool, hovering, point: [board, ...pointIn(picture, event)] });
  // The move follows a mouse until a click has picked a legal one. A second click on its site plays it.
  const following = (event) => answer.spots && event.pointerType === "mouse" && (pick.hovering || answer.refused || !(pick.point || answer.preview));
  picture.onpointermove = (event) => following(event) && pointAt(event, true);
  picture.onpointerleave = (event) => following(event) && choose({ tool: answer.tool });
  picture.onclick = async (event) => {
    await queue;
    const picked = $("#confirm"), first = answer;
    if (answer.spots) await pointAt(event, false);
    if (picked && answer !== first && String(answer.aim) === String(first.aim)) play(picked.value);
  };
});
onsubmit = async (event) => {
  event.preventDefault();
  const box = $("#typed");
  typing = true;
  if (!box.value.trim()) return $("#confirm")?.click();
  await play(box.value);
  if (!answer.refused) box.value = "";
};
onpointerdown = () => (typing = false);
onkeydown = (event) => {
  if (!state.deciding || event.target.matches("input") || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") choose({});
  else if (event.key in ARROWS && answer.spots) nudge(event.key);
  else if (event.key === "Enter" && answer.aim && !$("#move").contains(event.target)) $("#confirm")?.click();
  else return;
  event.preventDefault();
};
setInterval(() => waiting || send("state"), 1000); // another tab may have moved
send("state");
