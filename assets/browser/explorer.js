// The perplexity explorer. Python sends every number; the sliders only select which are drawn.

export default function mount(component) {
  const root = getRoot(component.parentElement, "wl-explorer", buildLayout);
  const data = (root.grid = JSON.parse(component.data.grid));
  root.component = component;
  const [n, alpha] = root.querySelectorAll("input");
  n.max = data.ns.at(-1);
  alpha.max = data.alphas.length - 1;
  if (isUpToDate(root)) [n.value, alpha.value] = component.data.position;
  root.querySelector(".overall").textContent = data.overall;
  drawCharts(root);
}

function buildLayout(root) {
  root.innerHTML = `
    <div class="panels">
      <div>
        <label class="wl-slider"><span><a href="#term-ngram">n</a></span>
          <input type="range" min="1" aria-label="n, the length of the n-grams"><b></b></label>
        <svg class="wl-svg" role="img" aria-label="Perplexity by n"></svg>
      </div>
      <div>
        <label class="wl-slider"><span><a href="#term-alpha">α</a></span>
          <input type="range" min="0" aria-label="α, the count added to every n-gram"><b></b></label>
        <svg class="wl-svg" role="img" aria-label="Perplexity by α"></svg>
      </div>
    </div>
    <div class="readout">
      <span class="train">╌ train <b></b></span>
      <span class="held-out">━ <a href="#term-test">held-out</a> <b></b></span>
      <span class="legend">held-out at each n’s best α</span>
      <span class="facts"></span>
    </div>
    <p class="wl-message summary"><span class="description"></span> <span class="overall"></span></p>`;
  bindSliders(root, [...root.querySelectorAll("input")], () => drawCharts(root));
  addDownloadButtons(root, (format) => exportImage([...root.querySelectorAll("svg")], format));
  new ResizeObserver(() => drawCharts(root)).observe(root.querySelector("svg"));
}

const twoDecimals = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const compact = new Intl.NumberFormat("en", { notation: "compact" });
const formatPerplexity = (value) => (value === null ? "∞" : twoDecimals.format(value));

function drawCharts(root) {
  const data = root.grid;
  const [nSlider, alphaSlider] = root.querySelectorAll("input");
  const [byN, byAlpha] = root.querySelectorAll("svg");
  const row = nSlider.valueAsNumber - 1, column = alphaSlider.valueAsNumber;
  const n = data.ns[row], alpha = data.alphaLabels[column];
  const sizes = [byN, byAlpha].map(measureChart);
  if (!sizes[0].height) return; // the element is detached

  const last = Math.max(data.ns.length - 1, 1);
  drawChart(byN, sizes[0], data, {
    title: `perplexity by n, at α = ${alpha}`,
    positions: data.ns.map((_, position) => position / last),
    ticks: data.ns.map((value, position) => [position / last, value]),
    train: data.train.map((values) => values[column]),
    heldOut: data.heldOut.map((values) => values[column]),
    lowest: data.lowestByN,
    selected: row,
    best: data.best?.[0],
  });
  // α = 0 is not on a log axis, so it is a separate point on the left.
  const getPosition = (value) => (value ? 0.1 + (0.9 * Math.max(Math.log10(value) + 6, -0.3)) / 7 : 0);
  const powers = { 0.000001: "10⁻⁶", 0.0001: "10⁻⁴", 0.01: "0.01", 1: "1", 10: "10", 0: "0" };
  drawChart(byAlpha, sizes[1], data, {
    title: `perplexity by α, at n = ${n}`,
    positions: data.alphas.map(getPosition),
    ticks: Object.entries(powers).map(([value, label]) => [getPosition(Number(value)), label]),
    train: data.train[row],
    heldOut: data.heldOut[row],
    detachedCount: 1,
    selected: column,
    best: data.best?.[1],
  });

  const setText = (selector, text) => (root.querySelector(selector).textContent = text);
  nSlider.nextElementSibling.textContent = n;
  alphaSlider.nextElementSibling.textContent = alphaSlider.ariaValueText = alpha;
  setText(".readout .train b", formatPerplexity(data.train[row][column]));
  setText(".readout .held-out b", formatPerplexity(data.heldOut[row][column]));
  setText(".facts", `cross-entropy ${formatPerplexity(data.crossEntropy[row][column])} bits · ${data.facts[row]}`);
  setText(".description", data.sentences[data.sentenceIds[row][column]]);
}

function measureChart(svg) {
  const em = parseFloat(getComputedStyle(svg).fontSize) || 15;
  return { width: svg.clientWidth, height: svg.clientHeight, em };
}

function drawChart(svg, { width, height, em }, data, chart) {
  // The axis spans the whole grid, so it holds still while the curves move.
  const low = Math.floor(Math.log10(data.range[0]) * 2) / 2;
  const high = Math.log10(data.range[1]) + 0.1;
  const left = 3.2 * em, right = width - em, ceiling = 2.4 * em, top = 3.8 * em;
  const bottom = height - 1.8 * em;
  const x = (position) => (left + em + position * (right - left - em)).toFixed(1);
  const y = (value) =>
    value === null ? ceiling : bottom - ((Math.log10(value) - low) / (high - low)) * (bottom - top);
  const renderText = (atX, atY, content, anchor, kind = "") =>
    `<text x="${atX}" y="${atY}" text-anchor="${anchor}" class="${kind}">${content}</text>`;
  const renderLevel = (value, kind) => `<path class="${kind}" d="M${left},${y(value)} H${right}"/>`;
  const renderDot = (values, index, radius) =>
    `<circle cx="${x(chart.positions[index])}" cy="${y(values[index])}" r="${radius * em}"/>`;
  const renderLine = (values) => {
    const points = values.map((value, index) => `${x(chart.positions[index])},${y(value).toFixed(1)}`);
    return `<path class="curve" d="M${points.slice(chart.detachedCount).join(" L")}"/>`;
  };

  let parts = renderText(left, em, chart.title, "start", "title");
  if (chart.lowest && width > 28 * em) {
    // A downloaded picture has no readout to say which line is which.
    parts += renderText(right - 6 * em, em, "╌ train", "end", "train") + renderText(right, em, "━ held-out", "end", "held-out");
  }
  const step = Math.max(Math.ceil(((high - low) * 1.8 * em) / (bottom - top)), 1);
  const multiples = high - low < 2 ? [1, 2, 5] : [1];
  for (let power = Math.floor(low); power < high; power += step) {
    for (const value of multiples.map((multiple) => multiple * 10 ** power)) {
      if (y(value) < top || y(value) > bottom + 0.5) continue;
      parts += renderLevel(value, "grid") + renderText(left - 6, y(value) + em / 3, compact.format(value), "end");
    }
  }
  parts += renderLevel(null, "grid") + renderText(left - 6, ceiling + em / 3, "∞", "end");
  for (const [position, label] of chart.ticks) parts += renderText(x(position), height - em / 3, label, "middle");
  parts += `<path class="cursor" d="M${x(chart.positions[chart.selected])},${ceiling} V${bottom}"/>`;
  parts += renderLevel(data.dictionarySize, "guide");
  if (chart.lowest) parts += `<g class="lowest">${renderLine(chart.lowest)}</g>`;

  for (const [kind, values] of [["train", chart.train], ["held-out", chart.heldOut]]) {
    const dotted = values.slice(0, chart.detachedCount).map((_, index) => renderDot(values, index, 0.22));
    parts += `<g class="${kind}">${renderLine(values)}${dotted.join("")}${renderDot(values, chart.selected, 0.55)}</g>`;
  }
  parts += renderText(left + em, y(data.dictionarySize) - 0.6 * em, "uniform guessing, D", "start", "aside");
  if (data.best) {
    const [atX, atY] = [x(chart.positions[chart.best]), y(data.heldOut[data.best[0]][data.best[1]])];
    const label = chart.lowest ? "best" : `best (n = ${data.ns[data.best[0]]})`;
    parts += renderText(atX, atY + 0.36 * em, "★", "middle", "star");
    parts += renderText(Math.min(atX, right - 2 * em), atY - 0.9 * em, label, "middle", "aside");
  }
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.innerHTML = parts;
}
