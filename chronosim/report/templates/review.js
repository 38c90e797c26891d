// A whole turn as one picture, beside the hands and the market that it began with.
function wholeTurn(log, caption, before) {
  return { frame: { ...together(log), hands: before.hands, market: before.market }, log, caption, before };
}

for (const { start, end, better, captions } of game.review.mistakes) {
  asides[`${end}-played`] = wholeTurn(frames.slice(start + 1, end + 1), captions[0], frames[start]);
  asides[`${end}-better`] = wholeTurn(unfold(better, frames[start]), captions[1], frames[start]);
}

// Each seat's line has a rim, since some seats are as light or as dark as the page.
const chart = $("#chances"), chances = game.review.chances, width = Math.max(last, 1);
chart.setAttribute("viewBox", `0 0 ${width} 1`);
svg(chart, "line", { x2: width, y1: 0.5, y2: 0.5 });
for (let round = 2; round <= setting.rounds; round++) {
  if (startOf(round) > 0) svg(chart, "line", { x1: startOf(round), x2: startOf(round), y2: 1 });
}
chances[0][1].forEach((_, seat) => {
  const points = chances.map(([index, each]) => [index, 1 - each[seat]]).join(" ");
  for (const style of ["rim", `seat${seat}`]) svg(chart, "polyline", { class: style, points });
});
const cursor = svg(chart, "line", { id: "cursor", y2: 1 });
chart.onclick = (event) => {
  const box = chart.getBoundingClientRect(), wanted = ((event.clientX - box.left) / box.width) * width;
  show(chances.map(([index]) => index).sort((one, other) => Math.abs(one - wanted) - Math.abs(other - wanted))[0]);
};

for (const button of $$("[data-place]")) {
  button.onclick = () => {
    show(button.dataset.place);
    $(".boards").scrollIntoView({ block: "center" });
  };
}
watchers.push(() => {
  if (place in asides) $("#log").scrollTop = 0;
  for (const end of ["x1", "x2"]) cursor.setAttribute(end, shown);
  const [, , now] = chances.findLast(([index]) => index <= shown);
  $$("#chance-now td").forEach((cell, seat) => (cell.textContent = place.endsWith("better") ? "–" : now[seat]));
  for (const button of $$("[data-place]")) button.setAttribute("aria-pressed", button.dataset.place === place);
});
