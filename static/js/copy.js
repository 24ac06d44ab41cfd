// Copy buttons, the share dialog, menus and printing.

async function copy(button) {
  const field = document.getElementById(button.dataset.copy);
  const text = field.value ?? field.textContent;
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Plain http, as on a classroom's network, has no clipboard API.
    field.select ? field.select() : getSelection().selectAllChildren(field);
    copied = document.execCommand("copy");
  }
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = copied ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (button.textContent = label), 2500);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (button) copy(button);
  if (target.closest("[data-print]")) print();
  if (target.matches("dialog") || target.closest("[data-close]")) target.closest("dialog").close();
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target) || target.closest("a")) menu.open = false;
  }
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") document.querySelector("details.menu[open]")?.removeAttribute("open");
});

document.addEventListener("htmx:after:swap", ({ detail }) => {
  const dialog = detail.ctx.target;
  if (dialog.id !== "share") return;
  const opening = !dialog.open;
  if (opening) dialog.showModal();
  const button = dialog.querySelector("[data-copy=share-link]");
  // The old way of copying takes the focus, so it must not follow each edit of the title.
  if (button && (opening || navigator.clipboard)) copy(button);
});
