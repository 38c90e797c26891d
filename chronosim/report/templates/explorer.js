// The explorer: one metric, or one family of metrics, for each variant and player count. explorer.py makes its data.
(() => {
  const data = JSON.parse(document.getElementById("explorer-data").textContent);
  const [picker, variant, differences, definition, panels] = ["metric", "variant", "differences", "definition", "panels"]
    .map((name) => document.getElementById(`explorer-${name}`));

  function make(tag, className, ...children) {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  }

  // An estimate is its value and the two ends of its interval. An end is null where the games set no bound.
  function figure(estimate, digits, unit, signed, remark = "") {
    if (!estimate) return [];
    const [value, low, high] = estimate;
    const format = { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay: signed ? "exceptZero" : "negative" };
    const text = (number) => number.toLocaleString("en", format).replace("-", "−");
    const interval = low === null || high === null ? "no interval" : `${text(low)} to ${text(high)}`;
    return [make("span", "remark", remark), ` ${text(value)}${unit}`, make("small", "", low === high && low !== null ? "" : interval)];
  }

  // As many decimals as the middle one of the intervals supports.
  function digitsFor(estimates) {
    const widths = estimates.map(([, low, high]) => high - low).filter((width) => width > 0).sort((a, b) => a - b);
    return Math.min(3, Math.max(0, Math.ceil(-Math.log10((widths[widths.length >> 1] ?? 1) / 5))));
  }

  // One scale serves every panel, so that lengths can be compared between player counts.
  function scaleOf(numbers) {
    const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
    return (number) => (high > low ? (100 * (number - low)) / (high - low) : 50);
  }

  function plot(estimate, reference, clear, scale) {
    const mark = (className, left, right = left) =>
      Object.assign(make("i", className), { style: `left:${left}%;width:${right - left}%` });
    const marks = reference === null ? [] : [mark("reference", scale(reference))];
    if (estimate) {
      const [value, low, high] = estimate;
      marks.push(mark("interval", low === null ? 0 : scale(low), high === null ? 100 : scale(high)));
      marks.push(mark(clear ? "dot clear" : "dot", scale(value)));
    }
    return make("span", "plot", ...marks);
  }

  function draw() {
    const view = data.views[picker.value];
    // A family's rows are its members, so it shows one variant at a time: at first, all of them together if it can.
    const names = view.members.length ? [...new Set(view.rows.map((row) => row[1]))] : [];
    const chosen = names.find((name) => variant.value === String(name)) ?? names.find((name) => data.names[name] === data.pooled);
    variant.replaceChildren(...names.map((name) => new Option(data.names[name], name, false, name === chosen)));
    variant.closest("label").hidden = names.length < 2;
    const rows = view.rows
      .map(([players, name, member, value, reference, difference, verdict]) =>
        ({ players, name, member, value, reference, difference, verdict: data.verdicts[verdict] ?? "", clear: verdict === 0 }))
      .filter((row) => !view.members.length || row.name === Number(variant.value));
    const compared = rows.some((row) => row.difference);
    differences.closest("label").hidden = !compared;
    const plotted = (row) => (compared && differences.checked ? [row.difference, 0] : [row.value, row.reference]);
    const scale = scaleOf(rows.flatMap(plotted).flat().filter((number) => number !== null));
    const digits = digitsFor(rows.map((row) => row.value));
    const change = compared ? ["Difference"] : [];

    definition.textContent = `${view.definition}${rows.length ? "" : " These games have nothing to count for it."}`;
    panels.replaceChildren(...[...new Set(rows.map((row) => row.players))].sort().map((players) => {
      const head = [`${players} players`, "", "Value", ...change].map((text) => make("th", "", text));
      const body = rows.filter((row) => row.players === players).map((row) => {
        const name = Object.assign(make("th", "", view.members[row.member] ?? data.names[row.name]), { scope: "row" });
        const line = make("tr", "", name, make("td", "", plot(...plotted(row), row.clear, scale)));
        line.append(make("td", "", ...figure(row.value, digits, view.share ? "%" : "", false)));
        if (compared) line.append(make("td", row.clear ? "clear" : "", ...figure(row.difference, digits, "", true, row.verdict)));
        return line;
      });
      return make("table", "", make("thead", "", make("tr", "", ...head)), make("tbody", "", ...body));
    }));
  }

  // The address names the metric, so that a sentence can lead here and a reload keeps the place.
  function follow() {
    const name = new URLSearchParams(location.hash.slice(1)).get("metric");
    const place = data.views.findIndex((view) => view.metrics.includes(name));
    if (place < 0) return;
    picker.value = place;
    variant.value = "";
    draw();
    document.getElementById("explorer").scrollIntoView();
    picker.focus({ preventScroll: true });
  }

  const groups = {};
  data.views.forEach((view, place) => {
    groups[view.group] ??= picker.appendChild(Object.assign(make("optgroup", ""), { label: view.group }));
    groups[view.group].append(new Option(view.title, place));
  });
  picker.addEventListener("change", () =>
    history.replaceState(null, "", `#metric=${encodeURIComponent(data.views[picker.value].metrics[0])}`));
  for (const control of [picker, variant, differences]) control.addEventListener("change", draw);
  for (const link of document.querySelectorAll("a.sentence")) link.addEventListener("click", () => setTimeout(follow));
  addEventListener("hashchange", follow);
  draw();
  follow();
})();
