// Sends chosen or dropped files, folders included, and shows how far the upload is.
const zone = document.querySelector(".dropzone");

if (zone) {
  const input = zone.querySelector("input");
  input.addEventListener("change", () => send([...input.files].map((file) => [file.name, file])));
  // The whole page takes the drop, or a near miss would open the file in place of it.
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    if (!items.length) return;
    event.preventDefault();
    zone.classList.remove("over");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesIn(entry) : [[item.getAsFile().name, item.getAsFile()]];
    });
    send((await Promise.all(found)).flat());
  });
}

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [[entry.fullPath, await new Promise((...then) => entry.file(...then))]];
  const reader = entry.createReader();
  const files = [];
  for (let batch; (batch = await new Promise((...then) => reader.readEntries(...then))).length; ) {
    for (const child of batch) files.push(...(await filesIn(child)));
  }
  return files;
}

const EXPIRED = "Your login has expired, so nothing was uploaded. Reload the page, log in and drop the files again.";
const isLogin = (address) => new URL(address).pathname === zone.dataset.login;

function send(files) {
  const [input, status, progress] = ["input", "[role=status]", "progress"].map((s) => zone.querySelector(s));
  if (!files.length || input.disabled) return;
  const show = (message, busy) => {
    status.textContent = message;
    input.disabled = busy;
    progress.hidden = !busy;
    if (!busy) input.value = "";
  };
  if (files.reduce((size, [, file]) => size + file.size, 0) > zone.dataset.limit) {
    return show(`These files are over the limit of ${zone.dataset.limit / 2 ** 30} GB.`, false);
  }
  const body = new FormData(input.form);
  body.delete("files");
  // With its token in a header, a drop is never taken for a form that was sent twice.
  const token = body.get("csrfmiddlewaretoken");
  body.delete("csrfmiddlewaretoken");
  for (const [path, file] of files) {
    body.append("files", file);
    body.append("paths", path);
  }
  const request = new XMLHttpRequest();
  request.upload.onprogress = (event) => (progress.value = event.loaded / event.total);
  request.upload.onload = () => show("Reading the files…", true);
  request.onerror = async () => {
    // The server hangs up on a large upload from someone who is not logged in.
    const page = await fetch(location.href, { method: "HEAD" }).catch(() => null);
    show(page && isLogin(page.url) ? EXPIRED : "The upload was cut off. Check your connection and try again.", false);
  };
  request.onload = () => {
    if (isLogin(request.responseURL)) show(EXPIRED, false);
    else if (request.status === 200) location.assign(request.responseURL);
    else if (request.status === 403) show("Your login has changed, so nothing was uploaded. Reload the page.", false);
    else show(`The server refused the upload (${request.status}). Many files go better as one zip.`, false);
  };
  request.open("POST", location.href);
  request.setRequestHeader("X-CSRFToken", token);
  request.setRequestHeader("X-Requested-With", "XMLHttpRequest");
  request.send(body);
  show(`Uploading ${files.length} ${files.length === 1 ? "file" : "files"}…`, true);
}
