"use strict";

// The page can be read without a script, so each control is made by the script that serves it.
function makeButton(content, onClick) {
  const button = document.createElement("button");
  button.type = "button";
  button.append(content);
  button.addEventListener("click", onClick);
  return button;
}

function nextOrder(header) {
  switch (header.getAttribute("aria-sort")) {
    case "ascending":
      return "descending";
    case "descending":
      return "ascending";
    default:
      return header.classList.contains("number") ? "descending" : "ascending";
  }
}

function sortBy(header) {
  const order = nextOrder(header);
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", order);

  const collator = new Intl.Collator("en", { numeric: true });
  const compareCells = (a, b) => (a.dataset.rank ? a.dataset.rank - b.dataset.rank : collator.compare(a.textContent, b.textContent));
  const sign = order === "ascending" ? 1 : -1;
  const body = header.closest("table").tBodies[0];
  const rows = [...body.rows];
  rows.sort((a, b) => sign * compareCells(a.cells[header.cellIndex], b.cells[header.cellIndex]));
  body.append(...rows);
  header.closest(".scroll").scrollTop = 0;
}

for (const header of document.querySelectorAll(".sortable th")) {
  header.replaceChildren(makeButton(header.textContent, () => sortBy(header)));
}

