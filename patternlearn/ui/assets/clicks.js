// What clicks do on every page.
if (!window.guardsClicks) {
  window.guardsClicks = true;
  const WAIT_MS = 300;

  const swallow = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };

  // The second half of a double click on a button would decide the next card unseen, or land on the next screen.
  let wasButton = false;
  const isButton = (node) => node.matches?.("button:not([data-testid^=stNumberInput], [data-testid=stPagination] *, [data-act=skip])");
  for (const type of ["mousedown", "click"]) {
    document.addEventListener(type, (event) => {
      if (event.detail === 1) wasButton = event.composedPath().some(isButton);
      else if (event.detail > 1 && wasButton) swallow(event);
    }, true);
  }

  // Opening a project changes the address twice. One entry for each thing that the user does lets Back undo just that.
  let hasActed = false;
  for (const type of ["pointerdown", "keydown"]) document.addEventListener(type, () => (hasActed = true), true);
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    hasActed ? push(...entry) : history.replaceState(...entry);
    hasActed = false;
  };

  // A field sends its text when it loses the focus. Streamlit drops that text if the page changes in the same instant,
  // as it does after a tap on the menu. So such a click waits a moment.
  let isEdited = false;
  document.addEventListener("input", () => (isEdited = true), true);
  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a[data-testid=stTopNavLink]");
    if (!link || !isEdited || event.ctrlKey || event.metaKey) return;
    swallow(event);
    isEdited = false;
    setTimeout(() => link.click(), WAIT_MS);
  }, true);
}
