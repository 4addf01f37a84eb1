// Typing that has not been submitted. A field in a `draft-…` container keeps its draft until that
// container is submitted, and any other field until Enter or the loss of focus commits it.

const DRAFT_FIELDS = "textarea, input[type=text]:not([role=combobox])";
const REFUSAL_DELAY_MS = 1500;
const DRAFT_CONTAINER = "[class*=st-key-draft-]";
const DRAFT_RADIOS = `${DRAFT_CONTAINER} [role=radiogroup]`; // they say how the typing is read

function getDraftName(field) {
  const scope = field.closest(DRAFT_CONTAINER)?.className.match(/st-key-draft-\S+/)[0] ?? location.pathname;
  return `wordlab-draft ${scope} ${field.ariaLabel}`;
}

/** Start saving and restoring drafts. The listeners outlive the component, so this runs once. */
function watchDrafts() {
  if (window.wordlabDraftObserver) return;
  window.wordlabDraftObserver = new MutationObserver(restoreDrafts);
  window.wordlabDraftObserver.observe(document.body, { childList: true, subtree: true });
  restoreDrafts();
  document.addEventListener("input", ({ target, isTrusted }) => {
    if (isTrusted && target.matches(DRAFT_FIELDS)) saveItem(getDraftName(target), target.value);
  });
  document.addEventListener("click", ({ target }) => {
    const label = target.closest(`${DRAFT_RADIOS} label`);
    if (label) saveItem(getDraftName(label.closest(DRAFT_RADIOS)), label.textContent);
  }, { capture: true });
  for (const type of ["focusout", "change", "keyup"]) {
    document.addEventListener(type, ({ target, key }) => {
      if (key && !(key === "Enter" && target.matches("input"))) return;
      // A field also loses the focus when the page unloads or the connection drops.
      setTimeout(() => {
        const isCommitted = target.isConnected && !target.disabled && !target.closest(DRAFT_CONTAINER);
        if (isCommitted && target.matches(DRAFT_FIELDS)) removeItem(getDraftName(target));
      });
    });
  }
  document.addEventListener("click", ({ target }) => {
    const container = target.closest(".stButton, .stFormSubmitButton")?.closest(DRAFT_CONTAINER);
    for (const field of container?.querySelectorAll(DRAFT_FIELDS) ?? []) {
      removeItem(getDraftName(field));
      // A successful submission replaces the field, so one that remains was refused.
      setTimeout(() => {
        const isIdle = document.querySelector("[data-test-script-state=notRunning]");
        if (isIdle && field.isConnected) saveItem(getDraftName(field), field.value);
      }, REFUSAL_DELAY_MS);
    }
  }, { capture: true });
}

function restoreDrafts() {
  // Leaving a page commits its fields, and a link may then give them other values.
  for (const name of Object.keys(sessionStorage)) {
    if (name.startsWith("wordlab-draft /") && !name.startsWith(`wordlab-draft ${location.pathname} `)) removeItem(name);
  }
  for (const field of document.querySelectorAll(DRAFT_FIELDS)) {
    if (!field.isDraftChecked && !field.disabled) restoreDraft(field);
  }
  for (const group of document.querySelectorAll(DRAFT_RADIOS)) {
    if (!group.isDraftChecked) restoreChoice(group);
  }
}

async function restoreChoice(group) {
  group.isDraftChecked = true;
  const choice = await loadItem(getDraftName(group));
  [...group.querySelectorAll("label")].find((label) => label.textContent === choice)?.click();
}

/** The draft of an edit holds its document's text, so it goes when the documents do. */
function removeEditDrafts() {
  Object.keys(sessionStorage).filter((name) => name.includes("st-key-draft-edit-")).forEach(removeItem);
}

/** React sees a value only through the native setter, and Streamlit commits it on blur. */
async function restoreDraft(field) {
  field.isDraftChecked = true;
  const draft = await loadItem(getDraftName(field));
  if (!draft || draft === field.value) return;
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, draft);
  field.dispatchEvent(new Event("input", { bubbles: true }));
  setTimeout(() => field.dispatchEvent(new FocusEvent("focusout", { bubbles: true })));
}
