// The start page's box: drop or choose a file, with progress. htmx has none, so this is an XHR.

const form = document.getElementById("upload");
const LONGEST_IN_BOX = 200_000; // characters; laying out more would freeze the page
let pasted = null; // a longer text, of which the box shows only the start

function complain(message) {
  const error = document.getElementById("upload-error");
  error.textContent = message;
  error.hidden = !message;
  form.classList.remove("sending");
}

function send(file) {
  if (file.size > form.dataset.limit) return complain(form.dataset.tooLarge);
  complain("");
  const body = new FormData();
  body.set("solver", form.elements.solver.value);
  body.set("data", file);
  const progress = form.querySelector("progress");
  const status = form.querySelector(".progress span");
  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => {
    progress.value = loaded / total;
    status.textContent = `Sending ${file.name}: ${Math.round((100 * loaded) / total)}%`;
  };
  request.upload.onload = () => {
    progress.removeAttribute("value");
    status.textContent = `Reading and fitting ${file.name}…`;
  };
  request.onerror = () => complain("The upload broke off. Check the connection and try again.");
  request.onload = () => {
    if (request.response?.location) location.assign(request.response.location);
    else complain(request.response?.error?.message ?? `The server answered ${request.status}.`);
  };
  request.open("POST", form.action);
  request.setRequestHeader("Accept", "application/json");
  request.responseType = "json";
  request.send(body);
  form.classList.add("sending");
}

function holdAside(text) {
  const box = form.elements.text;
  pasted = text && new File([text], "Pasted data");
  box.value = text.slice(0, 5000).split("\n").slice(0, 20).join("\n");
  box.readOnly = Boolean(text);
  document.getElementById("pasted").hidden = !text;
  document.querySelector("#pasted b").textContent = text.trimEnd().split("\n").length.toLocaleString("en");
  complain("");
  box.focus();
}

if (form) {
  form.elements.text.addEventListener("paste", (event) => {
    const { value, selectionStart, selectionEnd } = event.target;
    const text = event.clipboardData.getData("text/plain");
    const whole = pasted ? text : value.slice(0, selectionStart) + text + value.slice(selectionEnd);
    if (!text || (!pasted && whole.length <= LONGEST_IN_BOX)) return;
    event.preventDefault();
    holdAside(whole.length > LONGEST_IN_BOX ? whole : "");
    if (!pasted) event.target.value = whole;
  });
  document.querySelector("#pasted button").addEventListener("click", () => holdAside(""));
  form.addEventListener("submit", (event) => {
    if (!pasted) return;
    event.preventDefault();
    if (!form.matches(".sending")) send(pasted);
  });
  // Back would restore the start alone, as if it were the table.
  addEventListener("pagehide", () => pasted && holdAside(""));
  form.elements.data.addEventListener("change", ({ target }) => {
    if (target.files.length) send(target.files[0]);
    target.value = "";
  });
  form.elements.text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      form.classList.toggle("over", name === "dragover");
      if (name === "drop") send(event.dataTransfer.files[0]);
    });
  }
  addEventListener("pageshow", () => form.classList.remove("sending"));
}
