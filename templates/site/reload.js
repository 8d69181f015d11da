// Reloads the page when a file of the course changes.
const { version } = document.getElementById("reloader").dataset;

async function watch() {
  try {
    if (!document.hidden && await (await fetch("/api/version")).json() !== version) {
      return location.reload();
    }
  } catch {
    // The server is down, and may come back.
  }
  setTimeout(watch, 600);
}
setTimeout(watch, 600);
// The back button can bring back a page whose answers or progress are out of date.
addEventListener("pageshow", (event) => { if (event.persisted) location.reload(); });
