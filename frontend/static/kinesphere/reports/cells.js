// Plays the clips of a confusion matrix's cell over the report, so that the reader keeps their place.

const dialog = document.createElement("dialog");
dialog.className = "player";
dialog.setAttribute("aria-label", "Clips");
dialog.addEventListener("close", () => dialog.replaceChildren());

/** @param {string} address */
async function play(address) {
  const response = await fetch(address).catch(() => null);
  const text = response?.ok ? await response.text() : "";
  const cell = new DOMParser().parseFromString(text, "text/html").getElementById("cell");
  if (!cell) return location.assign(address);
  const close = Object.assign(document.createElement("button"), { textContent: "Close", className: "quiet" });
  close.addEventListener("click", () => dialog.close());
  dialog.replaceChildren(close, document.importNode(cell, true));
  if (!dialog.open) document.body.appendChild(dialog).showModal();
  close.focus();
}

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest(".cells a, .player nav a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  play(link.getAttribute("href") ?? "");
});
