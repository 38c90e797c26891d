// What every page with a map shares: small helpers for the page, and drawing the map itself.
const CELL = 10;
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const title = (word) => word[0].toUpperCase() + word.slice(1);
const cellName = (column, row) => String.fromCharCode(97 + column) + (row + 1);
const ARROWS = { ArrowLeft: [-1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowRight: [1, 0] };

// The sign of each terrain, as a path from the top left corner of its cell.
const SIGNS = {
  forest: "m5 2l2.3 4.6h-1.8v1.6h-1v-1.6h-1.8z",
  mountain: "m1.2 8l2.8-5.4 1.9 3.4 1-1.5 1.9 3.5z",
  river: "m1.5 5.2q1.75-2.2 3.5 0t3.5 0v.8q-1.75 2.2-3.5 0t-3.5 0z",
};

function html(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function svg(parent, tag, attributes, text = "") {
  const node = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function square(parent, column, row, side, inset, attributes = {}) {
  const size = side * CELL - 2 * inset;
  return svg(parent, "rect", { x: column * CELL + inset, y: row * CELL + inset, width: size, height: size, ...attributes });
}

function icon(parent, name, x, y, size) {
  svg(parent, "use", { href: `#icon-${name}`, x: x - size / 2, y: y - size / 2, width: size, height: size });
}

// Where a pointer is on a map, in cells from its top left corner.
function pointIn(picture, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
  return [x / CELL, y / CELL];
}

// Unlike a disabled button, this one keeps the keyboard's focus.
const enable = (button, enabled) => button.setAttribute("aria-disabled", !enabled);

// A terrain is its name, its symbol and its class. This returns an empty layer above the map.
function drawMap(board, rows, terrains) {
  board.closest("svg").setAttribute("viewBox", `-9 -8 ${rows[0].length * CELL + 10} ${rows.length * CELL + 9}`);
  const axis = svg(board, "g", { class: "axis" });
  for (let column = 0; column < rows[0].length; column++) svg(axis, "text", { x: column * CELL + 5, y: -4 }, cellName(column, 0)[0]);
  rows.forEach((_, row) => svg(axis, "text", { x: -5, y: row * CELL + 5 }, row + 1));
  const cells = rows.flatMap((line, row) => [...line].map((symbol, column) => ({ symbol, column, row })));
  const path = (some, shape) => some.map(({ column, row }) => `M${column * CELL} ${row * CELL}${shape}`).join("");
  svg(board, "path", { class: "ground plain", d: path(cells, "h10v10h-10z") });
  for (const [, symbol, style] of terrains.filter(([, symbol]) => !".H".includes(symbol))) {
    const some = cells.filter((cell) => cell.symbol === symbol), group = svg(board, "g", { class: style });
    svg(group, "path", { class: "ground", d: path(some, "h10v10h-10z") });
    if (SIGNS[style]) svg(group, "path", { class: "sign", d: path(some, SIGNS[style]) });
    else for (const { column, row } of some) svg(group, "text", { x: column * CELL + 5, y: row * CELL + 5 }, symbol);
  }
  for (const { column, row } of cells.filter((cell) => cell.symbol === "H")) {
    const hamlet = svg(board, "g", { class: "printed civil" });
    svg(hamlet, "title", {}, `printed hamlet at ${cellName(column, row)}`);
    square(hamlet, column, row, 1, 0.3);
    icon(hamlet, "civil", column * CELL + 5, row * CELL + 5, 7);
  }
  return svg(board, "g", {});
}
