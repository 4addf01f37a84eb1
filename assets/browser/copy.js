// A text with a button that copies it. The clipboard API is missing on plain HTTP.

export default function mount(component) {
  const root = getRoot(component.parentElement, "wl-copy", (element) => {
    element.innerHTML = `<input readonly><button></button>`;
  });
  const [field, button] = root.children;
  field.value = component.data.text;
  button.textContent = field.ariaLabel = component.data.label;
  button.onclick = () => {
    field.select();
    if (document.execCommand("copy")) button.textContent = "Copied";
  };
}
