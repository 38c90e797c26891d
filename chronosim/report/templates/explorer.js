// The explorer: one metric, or one family of metrics, for each variant and player count. explorer.py makes its data.
const data = JSON.parse(document.getElementById("explorer-data").textContent);
const [picker, definition, panels] = ["metric", "definition", "panels"].map((name) => document.getElementById(`explorer-${name}`));

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

// An estimate is its value and the two ends of its interval. An end is null where the games set no bound.
function figure([value, low, high], digits, unit, signDisplay) {
  const format = { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay };
  const text = (number) => number.toLocaleString("en", format).replace("-", "−");
  const interval = low === null || high === null ? "no interval" : low === high ? "" : `${text(low)} to ${text(high)}`;
  return [` ${text(value)}${unit}`, make("small", "", interval)];
}

function draw() {
  const { rows, unit, digits, definition: text } = data.views[picker.value];
  // One scale serves every panel, so that lengths can be compared between player counts.
  const numbers = rows.flatMap(([, , value, reference = null]) => [...value, reference]).filter((number) => number !== null);
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)];
  const scale = (number) => (most > least ? (100 * (number - least)) / (most - least) : 50);
  const mark = (className, from, to = from) =>
    Object.assign(make("i", className), { style: `left:${scale(from)}%;width:${scale(to) - scale(from)}%` });
  const compared = rows.some((row) => row[4]);

  function line([, name, value, reference = null, difference, verdict]) {
    const plot = make("span", "plot", mark("interval", value[1] ?? least, value[2] ?? most), mark("dot", value[0]));
    if (reference !== null) plot.prepend(mark("reference", reference));
    const change = difference ? [make("span", "remark", data.words[verdict]), ...figure(difference, digits, "", "exceptZero")] : [];
    const cells = [[plot], figure(value, digits, unit, "negative"), ...(compared ? [change] : [])];
    const head = Object.assign(make("th", "", data.words[name]), { scope: "row" });
    return make("tr", data.words[verdict] === "clear" ? "clear" : "", head, ...cells.map((cell) => make("td", "", ...cell)));
  }

  definition.textContent = text;
  panels.replaceChildren(...[...new Set(rows.map((row) => row[0]))].sort().map((players) => {
    const head = [`${players} players`, "", "Value", ...(compared ? ["Difference"] : [])].map((text) => make("th", "", text));
    const body = rows.filter((row) => row[0] === players).map(line);
    return make("table", "", make("thead", "", make("tr", "", ...head)), make("tbody", "", ...body));
  }));
}

// The address names the metric, so that a sentence can lead here and a reload keeps the place.
function follow() {
  const name = new URLSearchParams(location.hash.slice(1)).get("metric");
  const place = data.views.findIndex((view) => view.metrics.includes(name));
  if (place < 0) return;
  picker.value = place;
  draw();
  document.getElementById("explorer").scrollIntoView();
  picker.focus({ preventScroll: true });
}

picker.append(...data.views.map((view, place) => new Option(view.title, place)));
picker.addEventListener("change", () => {
  history.replaceState(null, "", `#metric=${encodeURIComponent(data.views[picker.value].metrics[0])}`);
  draw();
});
for (const link of document.querySelectorAll("a.sentence")) link.addEventListener("click", () => setTimeout(follow));
addEventListener("hashchange", follow);
draw();
follow();
