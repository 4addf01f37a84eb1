// Helpers for every component: its root element, events to Python, sliders and image downloads.

const RELEASE_DELAY_MS = 120;

/** Return the component's root. Streamlit calls again with new data, so it is built only once. */
function getRoot(parent, className, build) {
  let root = parent.querySelector(`.${className}`);
  if (!root) {
    root = parent.appendChild(Object.assign(document.createElement("div"), { className }));
    build(root);
  }
  return root;
}

/** Send `value` to Python. The id makes a repeated value a new event, and Python echoes it. */
function sendEvent(root, value) {
  root.eventId = Math.random();
  root.component.setStateValue?.("event", { value, id: root.eventId });
}

/** Call `draw` once per frame while a slider moves, and send the positions after its release. */
function bindSliders(root, sliders, draw) {
  let frame, timer;
  for (const slider of sliders) {
    slider.oninput = () => {
      root.isDragging = true;
      clearTimeout(timer);
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(draw);
    };
    slider.onchange = slider.onpointerup = (event) => {
      // A focused input would take the Page Down key of a presentation remote.
      if (event.type === "pointerup" && slider.closest(".st-key-lesson-figure")) slider.blur();
      clearTimeout(timer);
      timer = setTimeout(() => {
        if (root.isDragging) sendEvent(root, sliders.map((input) => input.valueAsNumber));
        root.isDragging = false;
      }, RELEASE_DELAY_MS);
    };
  }
}

/** Whether Python's data reflects the last event. An older reply must not move the sliders. */
function isUpToDate(root) {
  return !root.isDragging && [undefined, root.component.data.lastEventId].includes(root.eventId);
}

const INLINED_STYLES = [
  "fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "stroke-opacity",
  "opacity", "font-family", "font-size", "font-weight", "text-anchor", "paint-order",
];

/** Return one SVG document with `drawings` side by side and their styles inlined. */
function serializeDrawings(drawings) {
  const background = getComputedStyle(drawings[0].closest(".stApp, body")).backgroundColor;
  let width = 0, height = 0, content = "";
  for (const drawing of drawings) {
    const copy = drawing.cloneNode(true);
    const originals = drawing.querySelectorAll("*");
    copy.querySelectorAll("*").forEach((node, index) => {
      const style = getComputedStyle(originals[index]);
      for (const name of INLINED_STYLES) node.style.setProperty(name, style.getPropertyValue(name));
    });
    const box = drawing.viewBox.baseVal;
    for (const [name, value] of [["x", width], ["width", box.width], ["height", box.height]]) {
      copy.setAttribute(name, value);
    }
    content += new XMLSerializer().serializeToString(copy);
    width += box.width;
    height = Math.max(height, box.height);
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <rect width="100%" height="100%" fill="${background}"/>${content}</svg>`;
}

/** Return a data URL of `drawings` in the `format` "svg" or "png". */
async function exportImage(drawings, format) {
  const url = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(serializeDrawings(drawings))}`;
  if (format === "svg") return url;
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  const scale = Math.max(2, 2000 / image.width);
  const size = { width: image.width * scale, height: image.height * scale };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
  return canvas.toDataURL();
}

/** Add PNG and SVG buttons. `createUrl(format)` resolves to the URL of the image. */
function addDownloadButtons(root, createUrl) {
  const toolbar = root.appendChild(document.createElement("div"));
  toolbar.className = "wl-downloads";
  for (const format of ["png", "svg"]) {
    const button = toolbar.appendChild(document.createElement("button"));
    button.textContent = format.toUpperCase();
    button.ariaLabel = `Download as ${format.toUpperCase()}`;
    button.onclick = async () => {
      const link = { href: await createUrl(format), download: `${root.component.data.name}.${format}` };
      Object.assign(document.createElement("a"), link).click();
    };
  }
}
