// Shows markup from Python, and sends back the `data-pick` of what is picked. With sliders, Python
// sends a frame for each combination of stops. With `isChart`, it handles the Plotly chart above it.

const PLAY_INTERVAL_MS = 700;

export default function mount(component) {
  const { data } = component;
  const root = getRoot(component.parentElement, "wl-figure", (element) => buildLayout(element, data));
  root.component = component;
  if (data.isChart) return bindChart(root);
  updateSliders(root, data.sliders ?? []);
  if (isUpToDate(root) || !root.querySelector(".dragged")) drawFrame(root);
}

function updateSliders(root, sliders) {
  const bar = root.querySelector(".wl-sliders");
  if (bar.children.length !== sliders.length) {
    bar.innerHTML = `<div class="wl-slider"><span></span><input type="range"><b></b></div>`.repeat(sliders.length);
    bindSliders(root, [...bar.querySelectorAll("input")], () => drawFrame(root));
    if (sliders[0]?.canPlay) addPlayButton(bar.firstChild);
  }
  bar.querySelectorAll("input").forEach((input, index) => {
    input.max = sliders[index].labels.length - 1;
    if (input.label !== sliders[index].label) input.previousSibling.innerHTML = input.label = sliders[index].label;
    input.ariaLabel = input.previousSibling.textContent;
    if (isUpToDate(root)) input.value = sliders[index].index;
  });
}

/** Step the slider in `row` to its end, as a drag would. */
function addPlayButton(row) {
  const input = row.querySelector("input");
  const button = Object.assign(document.createElement("button"), { textContent: "Play" });
  let timer;
  const step = () => {
    input.stepUp();
    input.oninput();
    if (input.value === input.max || !input.isConnected) toggle();
  };
  const toggle = () => {
    if (!timer && input.value === input.max) (input.value = 0), input.oninput();
    timer = timer ? clearInterval(timer) : setInterval(step, PLAY_INTERVAL_MS);
    button.textContent = timer ? "Pause" : "Play";
    if (!timer) input.onchange({});
  };
  button.onclick = toggle;
  row.closest(".wl-figure").addEventListener("pointerdown", ({ target }) => timer && target !== button && toggle());
  row.append(button);
}

function buildLayout(root, data) {
  root.innerHTML = `<div class="wl-sliders"></div>`;
  const stage = root.appendChild(document.createElement("div"));
  stage.className = "wl-stage";
  // The first frame can be drawn before the styles have limited a table's height.
  new ResizeObserver(() => scrollToSelection(stage.querySelector(".wl-scroll"))).observe(stage);
  stage.addEventListener("click", (event) => pickTarget(root, event));
  stage.addEventListener("keydown", (event) => handleKey(root, event));
  bindArrows(root, stage);
  if (data.isChart) {
    addDownloadButtons(root, (format) => {
      const { clientWidth: width, clientHeight: height } = findChart(root);
      return window.Plotly.toImage(findChart(root), { format, width, height, scale: format === "png" ? 2 : 1 });
    });
  } else if (data.name) {
    addDownloadButtons(root, (format) => exportImage([...stage.querySelectorAll("svg")], format));
  }
}

function pickTarget(root, event) {
  const target = event.target.closest("[data-pick]");
  if (!target || !root.component.data.pickable) return;
  if (event.ctrlKey || event.metaKey) return; // a link opens in a new tab
  event.preventDefault();
  root.querySelector(".selected[data-pick]")?.classList.remove("selected");
  target.classList.add("selected");
  root.querySelector(".wl-stage").markup = "";
  sendPick(root, target.dataset.pick);
}

/** A derivation that Python sent ahead for this pick is shown before the server answers. */
function sendPick(root, pick) {
  for (const other of document.querySelectorAll(".wl-figure")) {
    const { source, previews } = other.component.data;
    const stage = other.querySelector(".wl-stage");
    if (source?.split(" ").includes(root.component.data.id) && previews[pick]) stage.innerHTML = stage.markup = previews[pick];
  }
  sendEvent(root, pick);
}

/** A figure is one tab stop. The arrows move among its items, and Enter or Space picks one. */
function handleKey(root, event) {
  if (event.key.startsWith("Arrow")) event.stopPropagation(); // not a lesson's shortcut
  const items = [...root.querySelectorAll("[data-pick]")];
  const index = items.indexOf(event.target);
  if (index < 0) return;
  const rowLength = event.target.closest("tr")?.querySelectorAll("[data-pick]").length || 1;
  const offset = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -rowLength, ArrowDown: rowLength }[event.key];
  if (!offset && !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  if (!offset) pickTarget(root, event);
  else if (items[index + offset]) {
    event.target.removeAttribute("tabindex");
    Object.assign(items[index + offset], { tabIndex: 0 }).focus();
  }
}

function drawFrame(root) {
  const { frames, sliders, pickable } = root.component.data;
  const stage = root.querySelector(".wl-stage");
  let index = 0;
  root.querySelectorAll(".wl-slider input").forEach((input, position) => {
    const { labels } = sliders[position];
    input.nextSibling.textContent = input.ariaValueText = labels[input.valueAsNumber];
    index = index * labels.length + input.valueAsNumber;
  });
  stage.classList.toggle("pickable", pickable);
  if (stage.markup === frames[index]) return;
  // A pick redraws the figure, which must keep its scroll position and the keyboard focus.
  const { scrollLeft = 0, scrollTop = 0 } = stage.querySelector(".wl-scroll") ?? {};
  const hadFocus = stage.contains(document.activeElement);
  stage.innerHTML = stage.markup = frames[index];
  stage.querySelector(".wl-scroll:not(.wl-reader)")?.scrollTo(scrollLeft, scrollTop);
  scrollToSelection(stage.querySelector(".wl-scroll"));
  const tabStop = stage.querySelector(".selected[data-pick]") ?? stage.querySelector("[data-pick]");
  if (tabStop && pickable) tabStop.tabIndex = 0;
  const arrows = pickable ? [...stage.querySelectorAll("[data-drag]")] : [];
  for (const arrow of arrows) arrow.tabIndex = 0;
  if (hadFocus) (arrows[root.focusedArrow] ?? tabStop)?.focus({ preventScroll: true });
}

/** Scroll `table`, and not the page, until its selected cell is visible. */
function scrollToSelection(table) {
  const selected = table?.querySelector(".selected");
  if (!selected) return;
  const [box, cell] = [table, selected].map((element) => element.getBoundingClientRect());
  if (cell.top > box.bottom - 5 || cell.bottom < box.top) table.scrollTop += cell.top - box.top - box.height / 2;
  if (cell.right > box.right && selected.tagName !== "TR") table.scrollLeft += Math.min(cell.right - box.right + 80, cell.left - box.left);
}

function findChart(root) {
  return root.closest("[class*=st-key-chart]")?.querySelector(".js-plotly-plot");
}

/** Streamlit forwards no click on a heatmap, and may replace the chart at any time. */
function bindChart(root) {
  const container = root.closest("[class*=st-key-chart]");
  if (!container) return; // the view has already been replaced
  container.onpointermove = () => {
    const chart = findChart(root);
    if (!chart?.on || !root.component.data.pickable) return;
    root.listeners ??= {
      plotly_click: ({ points }) => sendPick(root, String(points[0].pointIndex ?? points[0].pointNumber)),
      plotly_hover: ({ points: [{ data, pointIndex }] }) =>
        lightElements(data.meta?.rows ? findSharedTokens(...pointIndex.map((index) => data.meta.rows[index])) : []),
    };
    for (const [type, listener] of Object.entries(root.listeners)) {
      chart.removeListener(type, listener);
      chart.on(type, listener);
    }
  };
}
