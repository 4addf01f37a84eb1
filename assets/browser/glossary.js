// Shows the definition of a link to "#term-KEY" on hover or focus, with a link to its lesson.

const TERM_LINK = 'a[href^="#term-"]';

/** `entries` maps each key to its definition, and to the title and URL of any lesson step. */
function watchTerms(entries) {
  window.wordlabGlossary = entries;
  if (document.querySelector(".wl-definition")) return;
  const tooltip = document.body.appendChild(document.createElement("div"));
  Object.assign(tooltip, { className: "wl-definition", id: "wl-definition", role: "tooltip", hidden: true });
  let timer;

  const update = ({ target }) => {
    const link = target.closest?.(TERM_LINK);
    const entry = link && window.wordlabGlossary[link.hash.slice("#term-".length)];
    clearTimeout(timer);
    if (!entry) return tooltip.contains(target) || (timer = setTimeout(() => (tooltip.hidden = true), 200));
    const [definition, title, href] = entry;
    tooltip.replaceChildren(definition);
    if (href) tooltip.append(Object.assign(document.createElement("a"), { href, textContent: `Lesson: ${title}` }));
    tooltip.hidden = false;
    link.setAttribute("aria-describedby", tooltip.id);
    const box = link.getBoundingClientRect();
    const isBelow = box.bottom + tooltip.offsetHeight < innerHeight;
    tooltip.style.top = `${isBelow ? box.bottom : box.top - tooltip.offsetHeight}px`;
    tooltip.style.left = `${Math.max(Math.min(box.left, innerWidth - tooltip.offsetWidth - 8), 0)}px`;
    tooltip.style.colorScheme = getComputedStyle(link).colorScheme;
  };
  document.addEventListener("pointerover", update);
  document.addEventListener("focusin", update);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && (tooltip.hidden = true));
  // A tap only shows the definition. Enter follows its link, which Tab cannot reach.
  document.addEventListener("click", (event) => {
    if (!event.target.closest(TERM_LINK)) return;
    event.preventDefault();
    update(event);
    if (!event.detail) tooltip.querySelector("a")?.click();
  }, { capture: true });
}
