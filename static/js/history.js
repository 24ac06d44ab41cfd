// The address bar. WebKit throws at the 101st write in 10 seconds, and older ones in 30, so after
// a burst the writes are spaced out, and only the newest address that waited is written.

const GAP = 400; // milliseconds
const BURST = 20;
let due = -Infinity;
let timer = null;
let newEntry = false;

/** Put an address in the bar: as a new entry of the history, or in place of the present one. */
export function record(address, push) {
  clearTimeout(timer);
  newEntry ||= push;
  const now = performance.now();
  due = Math.max(due, now - BURST * GAP);
  if (due > now) {
    timer = setTimeout(record, due - now, address, false);
    return;
  }
  if (new URL(address, location.href).href !== location.href) {
    history[newEntry ? "pushState" : "replaceState"](null, "", address);
    due += GAP;
  }
  newEntry = false;
}

addEventListener("popstate", () => {
  clearTimeout(timer);
  newEntry = false;
});
