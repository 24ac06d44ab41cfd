// Asking the server for a result. There is no time limit: a large fit may take minutes, and the
// user can cancel.

const NO_ANSWER = "The server did not answer, so this is still the earlier result.";

const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

/** The result's `html`, or else the `failure` in words. While it is queued, this asks again. */
export async function fetchResult(url, signal, onQueued) {
  try {
    for (;;) {
      const response = await fetch(url, { headers: { "HX-Request-Type": "partial" }, signal });
      const html = await response.text();
      if (html.includes('<div id="analysis"')) return { html };
      const page = new DOMParser().parseFromString(html, "text/html");
      const reason = page.querySelector("[role=alert]")?.textContent ?? NO_ANSWER;
      if (!page.getElementById("queued")) return { failure: reason };
      if (!signal.aborted) onQueued(reason);
      await sleep(response.headers.get("Retry-After") ?? 1);
    }
  } catch {
    return { failure: NO_ANSWER };
  }
}
