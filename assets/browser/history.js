// Each setting rewrites the address. Only a change of page is a history entry.

/** The listeners outlive the component, so this runs once. */
function watchHistory() {
  if (Object.hasOwn(history, "pushState")) return;
  let hasGoneBack = false;
  let clickedAddress = null;
  addEventListener("popstate", () => (hasGoneBack = true));
  addEventListener("click", () => {
    hasGoneBack = false;
    clickedAddress = new URL(location);
  }, { capture: true });

  history.pushState = (state, title, url) => {
    if (new URL(url, location).pathname === location.pathname) return history.replaceState(state, title, url);
    // After Back, a rerun of the page just left may still be in flight.
    if (hasGoneBack) return;
    // Streamlit may have written the new page's query to this entry already.
    if (clickedAddress?.pathname === location.pathname) history.replaceState(history.state, title, clickedAddress);
    History.prototype.pushState.call(history, state, title, url);
  };
}
