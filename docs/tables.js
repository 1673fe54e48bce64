// A table that is too wide scrolls if it holds numbers. If it holds words, each row becomes a
// paragraph, with the column's name before each cell. Widths decide, so no language is special.

const NARROWEST_WRAPPED_COLUMN = 7; // in em. Chinese would otherwise wrap after every character

function isOfNumbers(table) {
  const cells = [...table.querySelectorAll("td")].filter((cell) => cell.textContent.trim());
  const numbers = cells.filter((cell) => /^\P{L}*\d/u.test(cell.textContent));
  return numbers.length > cells.length / 2;
}

function keepColumnsReadable(tables) {
  const cells = tables.flatMap((table) => [...table.querySelectorAll("td, th")]);
  for (const table of tables) table.classList.add("unwrapped");
  const widths = cells.map((cell) => {
    const text = new Range();
    text.selectNodeContents(cell.querySelector("p") ?? cell);
    return text.getBoundingClientRect().width;
  });
  for (const table of tables) table.classList.remove("unwrapped");
  cells.forEach((cell, i) => (cell.style.minWidth = `min(${widths[i]}px, ${NARROWEST_WRAPPED_COLUMN}em)`));
}

// A heading may span several columns, so a cell's headings are those that stand above it.
function nameTheCells(table) {
  const placed = (cells) => [...cells].map((cell) => [cell, cell.getBoundingClientRect()]);
  const headings = placed(table.querySelectorAll("thead th")).filter(([cell]) => cell.textContent.trim());
  for (const [cell, box] of placed(table.querySelectorAll("tbody td:not(:first-child)"))) {
    cell.classList.toggle("blank", !cell.textContent.trim());
    const middle = (box.left + box.right) / 2;
    for (const [heading] of headings.filter(([, { left, right }]) => left < middle && middle < right).reverse()) {
      const name = Object.assign(document.createElement("span"), { className: "column-name" });
      name.append(...heading.cloneNode(true).childNodes);
      cell.prepend(name);
    }
  }
}

function reset(table) {
  if (!table.parentElement.matches(".table-frame")) {
    const frame = Object.assign(document.createElement("div"), { className: "table-frame" });
    table.replaceWith(frame);
    frame.append(table);
  }
  table.parentElement.classList.remove("scrolls");
  table.classList.remove("stacked");
  for (const name of table.querySelectorAll(".column-name")) name.remove();
}

// Each step takes all the tables, since every measurement after a change lays the page out again.
function fitTables(part) {
  const tables = [...part.querySelectorAll("table")];
  tables.forEach(reset);
  keepColumnsReadable(tables);
  for (const table of tables.filter((each) => each.offsetWidth > each.parentElement.offsetWidth)) {
    if (isOfNumbers(table)) {
      table.parentElement.classList.add("scrolls");
    } else {
      nameTheCells(table);
      table.classList.add("stacked");
    }
  }
}

addEventListener("load", async () => {
  await MathJax.startup.promise;
  let width = innerWidth;
  fitTables(document);
  addEventListener("resize", () => {
    if (width !== innerWidth) fitTables(document); // a phone's height changes with its address bar
    width = innerWidth;
  });
});
