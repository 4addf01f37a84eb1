// The Export menu's buttons for pictures. Each presses the hidden one of a figure on the page.

export default function mount(component) {
  const root = getRoot(component.parentElement, "wl-images", () => {});
  const rows = [...document.querySelectorAll(".wl-downloads")].map((toolbar) => {
    const row = document.createElement("div");
    const name = toolbar.parentElement.component.data.name.replaceAll("-", " ");
    row.append(`Picture of the ${name}:`);
    for (const original of toolbar.children) {
      row.appendChild(original.cloneNode(true)).onclick = () => original.click();
    }
    return row;
  });
  root.replaceChildren(...rows);
}
