// Reads and writes the page's inputs. An answer is always the text that its sheet would hold.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const setup = JSON.parse(document.getElementById("setup").textContent);
const labelsIn = (text) => text.split(/,\s*/);

const widgets = {
  line: {
    read: (field) => field.querySelector("input, select, textarea").value,
    write: (field, text) => { field.querySelector("input, select, textarea").value = text; },
  },
  entries: {
    read(field) {
      const entries = all("input", field).map((input) => input.value.trim());
      while (entries.at(-1) === "") entries.pop();
      // A whole vector pasted into the first box stands as it is.
      if (entries.length < 2) return entries.join("");
      // A gap must not let later entries slide into its place, nor a decimal comma split one.
      const separator = entries.some((entry) => entry.includes(",")) ? "; " : ", ";
      return `[${entries.map((entry) => entry || "?").join(separator)}]`;
    },
    write(field, text) {
      const inputs = all("input", field);
      const body = text.replace(/^\[(.*)\]$/, "$1");
      let entries = body.split([/;\s*/, /,\s+/, /\s+/].find((gap) => gap.test(body)) ?? ",");
      if (entries.length > inputs.length) entries = [text];
      inputs.forEach((input, at) => { input.value = (entries[at] ?? "").replace(/^\?$/, ""); });
    },
  },
  ticks: {
    read: (field) => all(":checked", field).map((input) => input.value).join(", "),
    write(field, text) {
      for (const input of all("input", field)) input.checked = labelsIn(text).includes(input.value);
    },
  },
  pairs: {
    read: (field) =>
      all("select", field).flatMap((menu, at) => menu.value ? at + 1 + menu.value : []).join(", "),
    write(field, text) {
      all("select", field).forEach((menu, at) => {
        menu.value = text.match(new RegExp(`\\b${at + 1}([a-z])\\b`))?.[1] ?? "";
      });
    },
  },
  order: {
    // Any order could be the answer, so the one first shown counts only once it is chosen.
    read: (field) =>
      field.dataset.chosen ? all("[data-label]", field).map((item) => item.dataset.label).join(", ") : "",
    write(field, text) {
      const items = all("[data-label]", field);
      const place = (item) => labelsIn(text).indexOf(item.dataset.label);
      const whole = items.every((item) => place(item) >= 0);
      items.sort((a, b) => whole ? place(a) - place(b) : a.dataset.start - b.dataset.start);
      field.querySelector("ol").append(...items);
      field.dataset.chosen = whole ? "yes" : "";
    },
  },
};

// Exercises that share a code file each have an editor for it, so a name can have several fields.
const fields = new Map();
for (const field of all("[data-field]")) {
  fields.set(field.dataset.field, [...(fields.get(field.dataset.field) ?? []), field]);
}
// Half a surrogate pair is not text, and no file could hold it.
const textOf = (field) => widgets[field.dataset.widget].read(field).replace(/\p{Surrogate}/gu, "\ufffd");
const answerTo = (name) => textOf(fields.get(name)[0]);
const listeners = [];

function showAnswer(name, text, except) {
  for (const field of fields.get(name) ?? []) {
    if (field !== except && textOf(field) !== text) widgets[field.dataset.widget].write(field, text);
  }
}

function isAnswered(field) {
  const starter = field.dataset.file && !setup.keyed ? field.querySelector("textarea").defaultValue : "";
  return !["", starter.trim()].includes(textOf(field).trim());
}

function showProgress() {
  for (const field of all("[data-field]")) field.classList.toggle("answered", isAnswered(field));
  all(".exercise").forEach((exercise, at) => {
    const [done, total] = [".field.answered", ".field"].map((kind) => all(kind, exercise).length);
    const count = all(".contents .count")[at];
    count.textContent = total ? `${done}/${total}` : "";
    count.classList.toggle("done", done === total);
  });
  const done = [...fields.values()].filter(([field]) => isAnswered(field)).length;
  const progress = document.getElementById("progress");
  if (progress) progress.textContent = `${done} of ${fields.size} answered`;
}

function say(message, trouble = false) {
  const saved = document.getElementById("saved");
  if (saved.textContent !== message) saved.textContent = message;
  saved.classList.toggle("trouble", trouble);
}

function changed(field) {
  showAnswer(field.dataset.field, textOf(field), field);
  showProgress();
  for (const listener of listeners) listener(field.dataset.field, field);
}

// What this browser keeps of an answer. The fingerprint stops it reappearing under other numbers.
const drafts = {
  key(name) {
    const [field] = fields.get(name);
    const numbers = field.dataset.file ? "" : field.closest(".exercise").dataset.fingerprint;
    return JSON.stringify(["grader", ...setup.draft, numbers, name]);
  },
  get(name) {
    try { return JSON.parse(localStorage.getItem(this.key(name))); } catch { return null; }
  },
  // Returns false if the browser refuses to store it.
  set(name, value) {
    try {
      if (value === null) localStorage.removeItem(this.key(name));
      else localStorage.setItem(this.key(name), JSON.stringify(value));
      return true;
    } catch { return false; }
  },
};

document.addEventListener("input", ({ target }) => {
  const field = target.closest("[data-field]");
  if (!field) return;
  if (target.type === "checkbox" && target.checked) {
    const excluded = "alone" in target.dataset ? "input:not([data-alone])" : "[data-alone]";
    for (const other of all(excluded, field)) other.checked = false;
  }
  changed(field);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-clear], [data-keep], [data-move]");
  if (!button) return;
  const field = button.closest("[data-field]");
  if ("clear" in button.dataset) widgets[field.dataset.widget].write(field, "");
  else field.dataset.chosen = "yes";
  if (button.dataset.move) {
    // Moving the neighbour leaves the focus on the button.
    const item = button.closest("li");
    if (button.dataset.move === "up") item.after(item.previousElementSibling ?? "");
    else item.before(item.nextElementSibling ?? "");
    field.querySelector("[role=status]").textContent = `Order: ${textOf(field)}`;
  } else {
    field.querySelector("input, button").focus();
  }
  changed(field);
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches(".grid input[type=text]") && ["ArrowUp", "ArrowDown"].includes(key)) {
    const cell = target.closest("td");
    const column = all("tbody tr", cell.closest("table"))
      .flatMap((row) => row.cells[cell.cellIndex].querySelector("input[type=text]") ?? []);
    column[column.indexOf(target) + (key === "ArrowUp" ? -1 : 1)]?.focus();
    event.preventDefault();
  } else if (target.matches("textarea.code") && key === "Enter") {
    // Tab is left for moving on, so new lines indent themselves. execCommand keeps undo working.
    const line = target.value.slice(0, target.selectionStart).split("\n").at(-1);
    const indent = line.match(/^\s*/)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
    if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  }
});

// MathML does not wrap, and a number cut off at the edge reads as another number. So what is too
// wide breaks at its wide spaces, and then scrolls, which a keyboard must be able to do too.
function fitWideThings() {
  for (let line of all("math[display=block]")) {
    const gap = () => line.querySelector(':scope > mspace:is([width="1em"], [width="2em"])');
    while (line.scrollWidth > line.clientWidth && gap()) {
      const rest = line.cloneNode();
      while (gap().nextSibling) rest.prepend(line.lastChild);
      gap().remove();
      line.after(rest);
      line = rest;
    }
  }
  for (const thing of all(".prose math, .prose table")) {
    const wide = thing.scrollWidth > thing.closest(".prose").clientWidth + 1;
    thing.classList.toggle("wide", wide);
    if (wide) thing.setAttribute("tabindex", "0");
    else thing.removeAttribute("tabindex");
  }
}
new ResizeObserver(() => requestAnimationFrame(fitWideThings)).observe(document.body);

// Each exercise's editor opens at its own functions.
requestAnimationFrame(() => {
  for (const editor of all("textarea[data-function]")) {
    const line = editor.value.split("\n").findIndex((text) => text.startsWith(`def ${editor.dataset.function}(`));
    editor.scrollTop = line * parseFloat(getComputedStyle(editor).lineHeight);
  }
});
