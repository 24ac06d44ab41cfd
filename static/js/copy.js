// Copy buttons, menus and printing.

/** WebKit lets a page copy only during the user's own gesture, so nothing here waits first. */
function copy(button) {
  const field = document.getElementById(button.dataset.copy);
  if (!field.dispatchEvent(new Event("copy:before", { bubbles: true, cancelable: true }))) return;
  const label = (button.dataset.label ??= button.textContent);
  const report = (copied) => {
    button.textContent = copied ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (button.textContent = label), 2500);
  };
  // Plain http, as on a classroom's network, has no clipboard API, and a frame may not use it.
  field.focus();
  field.setSelectionRange(0, field.value.length);
  if (document.execCommand("copy")) return report(true);
  Promise.resolve(navigator.clipboard?.writeText(field.value).then(() => true)).then(report, () => report(false));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (button) copy(button);
  if (target.closest("[data-print]")) print();
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target) || target.closest("a")) menu.open = false;
  }
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") document.querySelector("details.menu[open]")?.removeAttribute("open");
});
