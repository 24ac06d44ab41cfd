// A clicker walks through a lesson in Present: it reveals, then plays, then goes on.

let played = false;

document.addEventListener("keydown", (event) => {
  const lesson = document.querySelector(".present #lesson");
  if (!lesson || event.altKey || event.target.closest("input:not([type=range]), select, textarea")) return;
  // Beside a player, the arrow keys move its frames.
  const player = document.getElementById("scrubber");
  const arrows = player ? {} : { ArrowLeft: "prev", ArrowRight: "next" };
  const way = { PageUp: "prev", PageDown: "next", ...arrows }[event.key];
  if (!way) return;
  event.preventDefault();
  const reveal = way === "next" && document.getElementById("reveal");
  if (reveal) return reveal.click();
  if (way === "next" && player?.max > 0 && !played) {
    played = true;
    return document.getElementById("play").click();
  }
  lesson.querySelector(`[rel=${way}]`)?.click();
});
