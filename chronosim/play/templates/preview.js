// Drawing the move that is being picked: the controls, the legal sites, and what the move would do.
const PROMPTS = {
  demolish: "Pick a small building on Might or Faith.",
  populate: "Pick a civil building on Reason.",
  renovate: "Pick a ruin on Reason.",
  choose: "Pick the building that gives way.",
  shrink: "Pick where the smaller tile goes.",
  travel: "Move one of your pawns.",
  swap: "Take cards from the market, for as many of your own.",
  exchange: "Pick the cards in your hand to discard.",
  end: "Ending the turn.",
};
const LEGEND = { sites: "a site", "sites pays": "raises your income", "sites far": "needs travel", "sites ring": "an upgrade" };

function drawControls() {
  $("#hand").replaceChildren();
  if (!myMove()) return;
  drawCards($("#hand"), state.hand ?? "", "button").forEach((card, place) => (card.onclick = () => pickCard(place)));
  const { sites, others, collects, tie } = state.choices;
  for (const button of $$("[data-tool]")) {
    const name = button.dataset.tool;
    enable(button, name in sites || name in others);
    button.setAttribute("aria-pressed", name === tool);
    if (name in state.stock) button.title = `${state.stock[name]} left in the stock`;
  }
  enable($("#undo"), state.undo);
  enable($("#end"), !tie.length);
  $("#end").textContent = collects > 0 ? `End turn +${collects}` : "End turn";
  $("#end").title = collects > 0 ? `and collect ${ecus(collects)}` : "";
  $("#end").classList.toggle("primary", !tie.length && !Object.keys(sites).length);
}

// A spot marks the centre of each site, and the cells that no site covers are dimmed.
function drawSites() {
  ERAS.forEach((era, board) => {
    const marks = {}, covered = new Set(), building = tool in setting.kinds;
    for (const [at, [verb, travels, pays]] of Object.entries(sitesOf(tool)[era] ?? {})) {
      const [, column, row, side] = squareAt(board, ...cellOf(at).map((edge) => edge + sideOfTool() / 2));
      for (let cell = 0; cell < side * side; cell++) covered.add(cellName(column + (cell % side), row + Math.floor(cell / side)));
      const ring = verb !== "build", style = `sites${ring ? " ring" : ""}${travels ? " far" : ""}${pays ? " pays" : ""}`;
      const centre = `M${(column + side / 2) * CELL} ${(row + side / 2) * CELL}`, r = building ? 2.4 : 4.4;
      marks[style] = (marks[style] ?? "") + centre + (ring ? `m-${r} 0a${r} ${r} 0 1 0 0-.01` : "h0");
    }
    for (const [style, d] of Object.entries(marks)) {
      const above = $(style.includes("ring") ? ".proposed, .mark" : "g", layers[board]); // a ring lies on the tile that it replaces
      layers[board].insertBefore(svg(layers[board], "path", { class: style, d }), above);
    }
    const dimmed = setting.map.flatMap((line, row) => [...line].map((symbol, column) =>
      symbol === "H" || covered.has(cellName(column, row)) ? "" : `M${column * CELL} ${row * CELL}h10v10h-10z`));
    layers[board].prepend(svg(layers[board], "path", { class: "dimmed", d: dimmed.join("") }));
  });
}

function drawLegend(parent) {
  const legend = html(parent, "p", "note legend");
  for (const [style, meaning] of Object.entries(LEGEND)) html(html(legend, "span", "", meaning), "i", style);
}

function drawLastChances(parent) {
  const { sites, others, richer } = state.choices;
  if (richer) {
    const warning = html(parent, "p", "warning", `You would end ${ecus(richer.gain)} richer after: ${richer.move}. `);
    button(warning, "Travel first", () => play(richer.move));
  }
  if (others.end.length > 1) html(parent, "p", "", "Pick any cards in your hand to keep.");
  else if (Object.keys(sites).length) html(parent, "p", "warning", "You could still play a card. Those left are discarded.");
}

function button(parent, text, action, className = "") {
  return Object.assign(html(parent, "button", className, text), { onclick: action });
}

function drawPrice(parent, { cards, surcharge, pays, earns }) {
  const price = html(parent, "p", "price");
  if (cards) drawCards(html(price, "span", "", "Plays "), cards);
  if (surcharge) drawCards(html(price, "span", "", " and for the surcharge "), surcharge);
  if (pays) html(price, "span", "loss", ` Costs ${ecus(pays)}.`);
  if (earns) html(price, "span", earns > 0 ? "gain" : "loss", ` ${earns > 0 ? "Earns" : "Loses"} ${ecus(Math.abs(earns))}.`);
}

function drawIncomes(parent, before, after) {
  const moved = after.incomes.flatMap((incomes, owner) => incomes.flatMap((income, board) => income === before.incomes[owner][board] ? [] :
    `${owner === seat ? "yours" : `seat ${owner}'s`} on ${title(ERAS[board])} ${before.incomes[owner][board]} → ${income}`));
  if (after.acted.length) html(parent, "p", "incomes", moved.length ? `Income: ${moved.join(", ")}.` : "No income changes.");
}

function drawOptions(parent, preview) {
  const row = html(parent, "div", "row");
  const option = (label, text) => button(row, label, () => (preview?.ways[label] ? ((pinned = true), ask(text)) : propose(text)))
    .setAttribute("aria-pressed", Boolean(preview?.move.endsWith(text)));
  if (tool === "travel" || tool === "swap") {
    for (const text of state.choices.others[tool] ?? []) {
      const [, from, to] = text.split(" ");
      option(tool === "swap" ? `take ${from} for ${to}` : `${title(from)} → ${title(to)}`, text);
    }
  } else if (Object.keys(preview?.ways ?? {}).length > 1) {
    html(row, "span", "note", "Pay the surcharge with");
    for (const [cards, text] of Object.entries(preview.ways)) option(cards, text);
  }
}

function guidance() {
  const possible = tool in state.choices.sites || tool in state.choices.others;
  if (possible) return PROMPTS[tool] ?? `Pick a site for the ${tool}.`;
  return `That is not possible now.${onBoards() ? " Point at a site to see why." : ""}`;
}

function drawMove() {
  const now = present(), preview = myMove() ? answer?.preview : null, panel = $("#move");
  const foreseen = unfold(preview?.frames ?? [], now);
  const after = preview ? { ...together(foreseen), turn: now.turn, hands: now.hands } : aim ? { ...now, acted: [], events: [] } : now;
  document.body.classList.toggle("choosing", onBoards());
  drawBoards(after);
  drawSeats(after, caughtUp() ? now : frames[shown - 1]);
  if (shown === frames.length - 1) drawSupply();
  tilesOf(foreseen.flatMap((frame) => frame.new)).forEach((tile) => tile?.classList.add("proposed"));
  if (onBoards()) drawSites();
  if (aim && answer?.refused) drawOutline("refused", aim);

  const focused = panel.contains(document.activeElement) && document.activeElement.textContent;
  panel.replaceChildren();
  panel.hidden = !myMove() || (tool === null && answer === null);
  panel.classList.toggle("brief", answer === null && onBoards());
  if (panel.hidden) return;
  const told = html(panel, "div", "told");
  if (preview) {
    html(html(told, "p", ""), "b", "", foreseen.map((frame) => frame.text).join(" "));
    drawPrice(told, preview);
    drawOptions(told, preview);
    if (preview.tie) html(told, "p", "incomes", "A tie must then be settled, before incomes are known.");
    else drawIncomes(told, now, after);
    drawEvents(told, after.events);
    if (asked === plan[0]) html(told, "p", "note", `The hint: ${plan.join(", ")}`);
    else if (preview.verb === "end") drawLastChances(told);
    if (preview.dice) html(told, "p", "warning", "A house rule then throws dice, which may change all this.");
    if (preview.final) html(told, "p", "note", "This can't be undone.");
  } else {
    // Somebody who has picked a tool sees what it offers, and needs no list of other moves.
    html(told, "p", answer?.refused ? "refused" : "", (tool ? answer?.refused?.split("\n")[0] : answer?.refused) ?? guidance());
    drawOptions(told, null);
    if (tool in setting.kinds && tool in state.choices.sites) drawLegend(told);
  }
  const row = html(panel, "div", "row");
  if (preview && pinned) button(row, title(`${preview.move.includes(",") ? "travel and " : ""}${preview.verb === "end" ? "end turn" : preview.verb}`), confirmMove, "primary").id = "confirm";
  else if (preview) html(row, "span", "note", "Click to pick this site.");
  if (!state.choices.tie.length || pinned) button(row, "Cancel", cancel);
  if (aim && pinned) Object.keys(ARROWS).forEach((key, index) => button(row, "←↑↓→"[index], () => nudge(key), "nudge"));
  $$("button", panel).find((each) => each.textContent === focused)?.focus();
}
