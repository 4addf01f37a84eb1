// Pointing at a token lights its cells, and pointing at a number lights the tokens behind it.

const listTokens = () => [...document.querySelectorAll(".wl-linked [data-term]")];

function watchLinks() {
  if (window.wordlabWatchesLinks) return;
  window.wordlabWatchesLinks = true;
  for (const type of ["pointerover", "focusin"]) {
    document.addEventListener(type, ({ target }) => {
      if (target.closest && !target.closest(".js-plotly-plot")) lightElements(findLinked(target));
    });
  }
}

function lightElements(elements) {
  for (const element of document.querySelectorAll(".lit")) element.classList.remove("lit");
  for (const element of elements) element.classList.add("lit");
}

function findLinked(target) {
  const tokens = listTokens();
  const token = target.closest(".wl-linked [data-term]");
  const cell = target.closest(".shaded :is(td, th)");
  const bar = target.closest("[data-row] g[data-pick]");
  if (token) return findColumn(token.dataset.term, tokens);
  if (bar) return findTokens(bar.dataset.pick, bar.closest("[data-row]").dataset.row, tokens);
  if (!cell || !tokens.length) return [];
  const column = cell.closest("table").rows[0].cells[cell.cellIndex].textContent;
  if (!cell.closest("tbody")) return findColumn(column, tokens);
  const row = cell.parentElement.cells[0].textContent;
  if (!cell.cellIndex) return tokens.filter(({ dataset }) => dataset.row === row);
  return cell.closest(".wl-pairs") ? findSharedTokens(row, column) : findTokens(column, row, tokens);
}

/** Return the tokens of `term`, and its column in each table. */
function findColumn(term, tokens) {
  const headers = [...document.querySelectorAll(".shaded th[scope=col]")].filter((th) => th.textContent === term);
  const cells = headers.flatMap((th) => [...th.closest("table").rows].map((row) => row.cells[th.cellIndex]));
  for (const header of headers) {
    const frame = header.closest(".wl-scroll");
    const [box, cell] = [frame, header].map((element) => element.getBoundingClientRect());
    if (cell.right > box.right || cell.left < box.left) frame.scrollLeft += cell.left - box.left - box.width / 2;
  }
  const bars = [...document.querySelectorAll("[data-row] g[data-pick]")].filter(({ dataset }) => dataset.pick === term);
  return term ? [...cells, ...bars, ...tokens.filter(({ dataset }) => dataset.term === term)] : [];
}

/** Return the tokens that one cell counts, each with its context. */
function findTokens(term, row, tokens) {
  return tokens.filter(({ dataset }) => dataset.term === term && dataset.row === row).flatMap((token) => {
    const siblings = [...token.parentElement.children];
    const end = siblings.indexOf(token) + 1;
    return siblings.slice(Math.max(end - token.dataset.span, 0), end);
  });
}

/** Return the tokens of the terms that the documents with two names share. */
function findSharedTokens(...rows) {
  const groups = rows.map((row) => listTokens().filter(({ dataset }) => dataset.row === row && dataset.term));
  const [first, second] = groups.map((tokens) => new Set(tokens.map(({ dataset }) => dataset.term)));
  return groups.flat().filter(({ dataset }) => first.has(dataset.term) && second.has(dataset.term));
}
