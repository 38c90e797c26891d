// What every page with a map shares: small helpers for the page, and drawing the map itself.
const CELL = 10;
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const letterOf = (column) => String.fromCharCode(97 + column);
const ARROWS = { ArrowLeft: [-1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowRight: [1, 0] };

// Each sign is a path in a square as large as a cell.
const SIGNS = {
  f: "m5 2l2.3 4.6h-1.8v1.6h-1v-1.6h-1.8z",
  m: "m1.2 8l2.8-5.4 1.9 3.4 1-1.5 1.9 3.5z",
  "~": "m1.5 5q1.75-2 3.5 0t3.5 0v1q-1.75 2-3.5 0t-3.5 0z",
  military: "M2 1h1.4v1h1V1h1.2v1h1V1H8v3L7 5v4H3V5L2 4z",
  religious: "M4.5 0h1v1h1v1h-1v1L8 6v3H6V7H4v2H2V6l2.5-3V2h-1V1h1z",
  civil: "M5 1l4 4H8v4H6V6H4v3H2V5H1z",
};
SIGNS.H = SIGNS.civil;

// A click on a button calls the order of its name, with its value. Each page adds its own orders.
const orders = {};
document.onclick = ({ target }) => {
  const button = target.closest("button");
  orders[button?.name]?.(button.value, button);
};

// Add an element of HTML or of SVG, whichever its parent holds.
function add(parent, tag, style, text = "", attributes = {}) {
  const node = document.createElementNS(tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI, tag);
  for (const [name, value] of Object.entries({ class: style, ...attributes })) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

// Empty an element, to be filled again.
function cleared(node) {
  node.replaceChildren();
  return node;
}

// A square of cells, as a group in which the top left corner is 0, 0.
function square(parent, style, column, row, side = 1) {
  const group = add(parent, "g", style, "", { transform: `translate(${column * CELL} ${row * CELL})` });
  add(group, "rect", "", "", { width: side * CELL, height: side * CELL, rx: 0.8 });
  return group;
}

// Where a pointer is on a map, in cells from its top left corner.
function pointIn(picture, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
  return [x / CELL, y / CELL];
}

const terrainStyle = (symbol) => `ground terrain${[...terrains.keys()].indexOf(symbol)}`;

function drawTerrain(parent, symbol, column, row) {
  const cell = square(parent, terrainStyle(symbol), column, row);
  if (symbol in SIGNS) add(cell, "path", "", "", { d: SIGNS[symbol] });
  else if (symbol !== ".") add(cell, "text", "", symbol, { x: 5, y: 5 });
}

function drawSwatch(parent, symbol) {
  drawTerrain(add(parent, "svg", "swatch", "", { viewBox: "0 0 10 10" }), symbol, 0, 0);
  parent.append(terrains.get(symbol));
}

// Draw a map afresh, and return an empty layer above it.
function drawMap(picture, rows) {
  cleared(picture).closest("svg").setAttribute("viewBox", `-9 -8 ${rows[0].length * CELL + 10} ${rows.length * CELL + 9}`);
  rows.forEach((line, row) => {
    add(picture, "text", "axis", row + 1, { x: -5, y: row * CELL + 5 });
    [...line].forEach((symbol, column) => {
      if (row === 0) add(picture, "text", "axis", letterOf(column), { x: column * CELL + 5, y: -4 });
      drawTerrain(picture, symbol, column, row);
    });
  });
  return add(picture, "g", "");
}
