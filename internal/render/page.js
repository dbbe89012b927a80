"use strict";
// Sorting is all that needs a script, so the buttons exist only where it runs.
for (const header of document.querySelectorAll("th")) {
  const button = document.createElement("button");
  button.append(...header.childNodes);
  header.append(button);
  button.addEventListener("click", () => {
    const body = header.closest("table").tBodies[0];
    const cell = (row) => row.cells[header.cellIndex];
    const first = header.classList.contains("number") ? "descending" : "ascending";
    const order = { ascending: "descending", descending: "ascending" }[header.getAttribute("aria-sort")] ?? first;
    for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", order);

    const collator = new Intl.Collator("en", { numeric: true });
    const compare = (a, b) => (a.dataset.rank ? a.dataset.rank - b.dataset.rank : collator.compare(a.textContent, b.textContent));
    const sign = order === "ascending" ? 1 : -1;
    body.append(...[...body.rows].sort((a, b) => sign * compare(cell(a), cell(b))));
  });
}
