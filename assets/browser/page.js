// What the whole page needs from the browser: definitions, examples, reconnection, shortcuts and the paste limit.

const MAX_PASTE_BYTES = 20e6;

export default function mount(component) {
  const root = getRoot(component.parentElement, "wl-page", () => {});
  root.component = component;

  watchTerms(component.data.glossary);
  watchLinks();
  watchHistory();

  window.wordlabPageRoot = root;
  watchExample();

  // After a reconnection the server may have a new session. A rerun lets `backup.js` restore it
  // now, and not at the next click, which would be lost.
  const app = document.querySelector(".stApp");
  window.wordlabConnectionObserver?.disconnect();
  window.wordlabConnectionObserver = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") sendEvent(root, "");
  });
  window.wordlabConnectionObserver.observe(app, { attributeFilter: ["data-test-connection-state"] });

  // Streamlit ignores a lesson's shortcuts while a field has the focus. A switch needs no arrows.
  document.body.onkeydown = (event) => {
    const { target, key } = event;
    const shortcuts = target.type === "checkbox" ? /^(Page|ArrowLeft|ArrowRight)/ : /^Page/;
    if (!target.matches("input:not([aria-expanded=true]), textarea") || !shortcuts.test(key)) return;
    const name = key.replace("Arrow", "");
    const button = document.querySelector(`.st-key-lesson-navigation .st-key-${name} button`);
    if (button) event.preventDefault();
    button?.click();
  };

  // On a phone the navigation is a sidebar, which would stay open over the chosen page.
  document.body.onclick = ({ target }) => {
    if (!target.closest("[data-testid=stSidebarNavLink]")) return;
    document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
  };

  // A larger value would exceed Streamlit's message limit, and drop the connection silently.
  document.onpaste = (event) => {
    const size = new Blob([event.target.value ?? "", event.clipboardData.getData("text")]).size;
    if (size <= MAX_PASTE_BYTES) return;
    event.preventDefault();
    sendEvent(root, "The pasted text exceeds the limit of 20 MB. Upload it as a file instead.");
  };
}

/** Send the example in a link's fragment until Python acknowledges it. */
function watchExample() {
  if (window.onhashchange) return;
  const offer = (hash) => {
    if (!hash.startsWith("#example=")) return;
    history.replaceState(history.state, "", location.pathname + location.search);
    const event = { example: hash.slice("#example=".length), id: Math.random() };
    const timer = setInterval(() => {
      if (window.wordlabPageRoot.component.data.exampleId === event.id) return clearInterval(timer);
      // Any work that this tab restores must come first, or it would replace the example.
      const isReady = window.wordlabDraftObserver && document.querySelector("[data-test-script-state=notRunning]");
      if (isReady) sendEvent(window.wordlabPageRoot, event);
    }, 200);
  };
  window.onhashchange = () => offer(location.hash);
  // Streamlit drops the fragment when it first writes the address.
  offer(location.hash || new URL(performance.getEntriesByType("navigation")[0].name).hash);
}
