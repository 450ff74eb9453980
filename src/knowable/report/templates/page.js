const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

function sortBy(header) {
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentNode.cells) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  const body = header.closest("table").tBodies[0];
  const cells = [...body.rows].map((row) => row.cells[header.cellIndex]);
  cells.sort((a, b) => {
    const [x, y] = [a.dataset.n, b.dataset.n];
    if (x && y) return sign * (x - y);
    // Numbers stay above blanks in either direction.
    return x ? -1 : y ? 1 : sign * collator.compare(a.textContent, b.textContent);
  });
  body.append(...cells.map((cell) => cell.parentNode));
}

document.addEventListener("click", (event) => {
  const header = event.target.closest("th");
  if (header) sortBy(header);
});

// Paper cannot unfold, so all but the very long tables open for it.
let opened = [];
addEventListener("beforeprint", () => {
  opened = [...document.querySelectorAll("details:not([open])")].filter((d) => d.querySelectorAll("tr").length < 120);
  for (const details of opened) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of opened) details.open = false;
});
