// What any page may have: times, forms that must be sent only once, and links out of a frame.

const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
for (const time of document.querySelectorAll("time")) {
  time.textContent = moment.format(new Date(time.dateTime));
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-once]")) return;
  if (event.target.hasAttribute("aria-busy")) event.preventDefault();
  event.target.setAttribute("aria-busy", "true");
});
addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("[data-once]")) form.removeAttribute("aria-busy");
});

// On a phone, a confirmation may unfold below the screen's edge.
document.addEventListener("toggle", ({ target }) => {
  if (target.name && target.open) target.querySelector("form").scrollIntoView({ block: "nearest" });
}, true);

// A page that refuses to be framed opens beside the course page, rather than in its place.
if (top !== self) {
  document.addEventListener("click", ({ target }) => {
    target.closest("[target=_top]")?.setAttribute("target", "_blank");
  });
}
