// What any page may have: times, plain forms, and links out of a frame.

const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
for (const time of document.querySelectorAll("time")) {
  time.textContent = moment.format(new Date(time.dateTime));
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-once]")) return;
  if (event.target.hasAttribute("aria-busy")) event.preventDefault();
  event.target.setAttribute("aria-busy", "true");
});
// A plain form shows that it is working until the next page comes, unless this page stays.
addEventListener("submit", ({ target, defaultPrevented }) => {
  if (!defaultPrevented && !target.matches("#many, [target=_blank]")) document.body.classList.add("busy");
});
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) document.body.classList.remove("busy");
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
