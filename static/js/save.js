// A chart's own buttons: save it as PNG or SVG, or copy it.

import { picture } from "./charts.js";
import { say } from "./copy.js";

async function blobOf(address) {
  const bytes = Uint8Array.from(atob((await address).split(",")[1]), (sign) => sign.charCodeAt(0));
  return new Blob([bytes], { type: "image/png" });
}

document.addEventListener("click", async ({ target }) => {
  const action = target.closest("[data-save]")?.dataset.save;
  if (!action) return;
  const figure = target.closest("[data-chart]");
  if (action === "copy") {
    // WebKit must be asked during the click, so the clipboard is handed a promise.
    const item = new ClipboardItem({ "image/png": blobOf(picture(figure, "png")) });
    return navigator.clipboard.write([item]).then(() => say(target, "Copied"), () => say(target, "Use PNG"));
  }
  const link = document.createElement("a");
  link.href = await picture(figure, action);
  link.download = `slopewise-${figure.dataset.chart}.${action}`;
  link.click();
});

// Plain http has no clipboard for images.
document.documentElement.classList.toggle("copies-images", "ClipboardItem" in window && "clipboard" in navigator);
