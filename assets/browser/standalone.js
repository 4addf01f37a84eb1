// Runs an exported page. Python rendered every state, so a switch or a pick only selects one.

const CHART_LAYOUT = { paper_bgcolor: "transparent", plot_bgcolor: "transparent", autosize: true };

async function startPage(container) {
  const bytes = Uint8Array.from(atob(container.dataset.states), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const [settings, initialKey, states] = await new Response(stream).json();
  const indices = initialKey ? initialKey.split(",") : [];

  function showState(key) {
    const sliders = [...container.querySelectorAll("input[type=range]")];
    const focusedName = document.activeElement.name;
    const hadPickFocus = document.activeElement.matches("[data-pick]");
    const isAnswerOpen = container.querySelector("details")?.open;
    container.querySelectorAll(".js-plotly-plot").forEach((chart) => Plotly.purge(chart));
    container.innerHTML = states[key].html;
    for (const element of container.querySelectorAll("[data-component]")) {
      const [script, data] = states[key].components[element.dataset.component];
      if (data.isChart) drawChart(element, data);
      const setStateValue = (_, { value }) => {
        const pickKey = `${indices}|${data.id} ${value}`;
        if (pickKey in states) showState(pickKey);
      };
      ({ ...COMPONENTS, marking: mountMarking })[script]({ parentElement: element, data, setStateValue });
    }
    container.querySelectorAll("input[type=range]").forEach((slider, index) => {
      if (sliders[index]?.max !== slider.max) return;
      slider.value = sliders[index].value;
      slider.oninput();
    });
    if (isAnswerOpen) container.querySelector("details").open = true;
    if (focusedName || hadPickFocus) container.querySelector(focusedName ? `[name=${focusedName}]` : "[data-pick][tabindex]")?.focus();
  }

  container.addEventListener("change", ({ target }) => {
    if (!settings.includes(target.name)) return;
    indices[settings.indexOf(target.name)] = target.selectedIndex ?? Number(target.checked);
    showState(String(indices));
  });
  showState(initialKey);
}

function drawChart(element, { data, layout, height }) {
  const chart = element.appendChild(document.createElement("div"));
  chart.style.height = `${height}px`;
  const style = { gridcolor: "rgba(128, 128, 128, 0.25)", zeroline: false };
  const axes = { xaxis: { ...style, ...layout.xaxis }, yaxis: { ...style, ...layout.yaxis } };
  const font = { family: "system-ui, sans-serif", size: 14, color: getComputedStyle(element).color };
  Plotly.newPlot(chart, data, { ...layout, ...CHART_LAYOUT, ...axes, font }, { displayModeBar: false, responsive: true });
}

/** A clicker's Page Down reveals the answer, and then turns the page. */
function turnPage(event) {
  const direction = { PageDown: "next", ArrowRight: "next", PageUp: "prev", ArrowLeft: "prev" }[event.key];
  const link = document.querySelector(`a[rel=${direction}]`);
  if (!link || event.altKey || (event.key.startsWith("Arrow") && event.target.matches("input, select"))) return;
  event.preventDefault();
  const answer = document.querySelector("details:not([open])");
  if (answer && direction === "next") answer.open = true;
  else link.click();
}

watchTerms(GLOSSARY);
watchLinks();
document.addEventListener("keydown", turnPage);
startPage(document.querySelector("[data-states]"));
