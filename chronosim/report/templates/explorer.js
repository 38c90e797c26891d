// The explorer: one metric, or one family of metrics, for each variant and player count. explorer.py makes its data.
const { words, views } = JSON.parse(document.getElementById("explorer-data").textContent);
const [picker, definition, panels] = ["metric", "definition", "panels"].map((name) => document.getElementById(`explorer-${name}`));

function make(tag, children, properties) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// The marks are places along the row's plot, from 0 to 100.
function row([texts, [low, middle, high, reference]]) {
  const [name, value, interval, verdict = "", difference = "", range = ""] = texts.map((place) => words[place]);
  const mark = (className, from, to = from) => make("i", [], { className, style: `left:${from}%;width:${to - from}%` });
  const marks = [mark("reference", reference), mark("interval", low, high), mark("dot", middle)].slice(verdict ? 0 : 1);
  return make("tr", [
    make("th", [name], { scope: "row" }),
    make("td", marks, { className: "plot" }),
    make("td", [value, make("small", [interval])]),
    make("td", [make("small", [verdict]), difference, make("small", [range])]),
  ], { className: verdict === "clear" ? "clear" : "" });
}

function draw() {
  const view = views[picker.value];
  definition.textContent = view.definition;
  panels.replaceChildren(...Object.entries(view.panels).map(([players, rows]) => {
    const head = [`${players} players`, "", "Value", "Difference"].map((text) => make("th", [text]));
    return make("table", [make("thead", [make("tr", head)]), make("tbody", rows.map(row))]);
  }));
}

// The address names the metric, so that a sentence can lead here and a reload keeps the place.
function follow() {
  const name = new URLSearchParams(location.hash.slice(1)).get("metric");
  const place = views.findIndex((view) => view.metrics.includes(name));
  if (place < 0) return;
  picker.value = place;
  draw();
  document.getElementById("explorer").scrollIntoView();
  picker.focus({ preventScroll: true });
}

picker.append(...views.map((view, place) => new Option(view.title, place)));
picker.onchange = () => {
  history.replaceState(null, "", `#metric=${encodeURIComponent(views[picker.value].metrics[0])}`);
  draw();
};
onpopstate = follow; // unlike a change of the hash, this also comes when the same sentence is clicked again
draw();
follow();
