// The start page's box: drop or choose a file, with progress. htmx has none, so this is an XHR.

const form = document.getElementById("upload");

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

if (form) {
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
