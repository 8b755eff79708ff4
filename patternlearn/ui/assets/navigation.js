// A field sends its text when it loses the focus. Streamlit drops that text if the page changes in the same instant,
// as it does after a tap on the menu. So such a click waits a moment.
if (!window.holdsNavigation) {
  window.holdsNavigation = true;
  const WAIT_MS = 300;
  let isEdited = false;
  document.addEventListener("input", () => (isEdited = true), true);
  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a[data-testid=stTopNavLink]");
    if (!link || !isEdited || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    isEdited = false;
    setTimeout(() => link.click(), WAIT_MS);
  }, true);
}
