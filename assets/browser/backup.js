// Keeps a copy of the user's work in this tab, and gives it to a server session that lacks it.

const SESSION_ITEM = "wordlab-backup";
const DATASETS_ITEM = "wordlab-datasets";
const COPY_VERSION_ITEM = "wordlab-datasets-version"; // of the last write that finished
const CHUNK_LENGTH = 8e6; // below Streamlit's limit on a message from the browser

export default function mount(component) {
  const root = getRoot(component.parentElement, "wl-page", () => {});
  root.component = component;
  const { key, isRestored, isWaiting, keepsCopy } = component.data;
  const session = JSON.parse(sessionStorage.getItem(SESSION_ITEM)) ?? { key, settings: "", version: "" };
  if (!isRestored && (isWaiting || session.key !== key)) {
    restoreWork(root, session);
  } else {
    if (!keepsCopy) saveWork(root);
    watchDrafts();
  }
}

/** Offer the old session's key. If the server has lost that session, it asks for each chunk. */
async function restoreWork(root, session) {
  const { key, nextChunk } = root.component.data;
  if (root.restoreStep === `${key} ${nextChunk}`) return;
  root.restoreStep = `${key} ${nextChunk}`;
  const start = nextChunk * CHUNK_LENGTH;
  const chunk = nextChunk === null ? "" : (await loadItem(DATASETS_ITEM)).slice(start, start + CHUNK_LENGTH);
  sendEvent(root, chunk ? { chunk } : { ...session, copy: sessionStorage.getItem(COPY_VERSION_ITEM) ?? "" });
}

function saveWork(root) {
  const { key, settings, version, payload } = root.component.data;
  sessionStorage.setItem(SESSION_ITEM, JSON.stringify({ key, settings, version }));
  if (root.savedVersion === `${key} ${version}` || (version && payload === null)) return;
  root.savedVersion = `${key} ${version}`;
  // Writes are queued, so that the recorded version is always that of the stored copy.
  window.wordlabWrites = Promise.resolve(window.wordlabWrites).then(async () => {
    const hadDatasets = sessionStorage.getItem(COPY_VERSION_ITEM);
    const isStored = Boolean(payload) && (await saveItem(DATASETS_ITEM, payload));
    if (!isStored) removeItem(DATASETS_ITEM);
    if (hadDatasets && !version) removeEditDrafts();
    sessionStorage.setItem(COPY_VERSION_ITEM, isStored ? version : "");
    if (version) sendEvent(root, { storedVersion: version, isStored });
  });
}
