// Shows the tries that are left, and keeps a student from using one by accident.
let standing = setup.standing;
// By exercise: the number of the try whose marks are in view.
const inView = new Map(Object.keys(setup.reports).map((id) => [id, standing.exercises[id]?.made]));
const plural = (count, one, many) => `${count} ${count === 1 ? one : many}`;

function triesText({ left, credit, counts }) {
  const texts = [left === null ? "Unlimited tries" : left ? `${plural(left, "try", "tries")} left` : "No tries left"];
  if (left !== 0 && credit !== "100") texts.push(`the next earns ${credit}%`);
  if (counts !== null) texts.push(`your best try counts ${plural(Number(counts), "point", "points")}`);
  return texts.join(" · ");
}

function showStanding() {
  for (const [id, tries] of Object.entries(standing.exercises)) {
    const exercise = exerciseNamed(id), button = exercise?.querySelector("[data-check]");
    if (!button) continue;
    const line = exercise.querySelector(".tries"), text = triesText(tries);
    if (line.textContent !== text) line.textContent = text;
    line.classList.toggle("last", tries.left === 1);
    // An edit could no longer count.
    for (const input of all(".field :is(input, select, textarea, button)", exercise)) input.disabled = tries.left === 0;
    button.classList.toggle("primary", tries.left !== 0);
    if (tries.made > (inView.get(id) ?? 0)) showLastTry(button);
  }
  document.getElementById("quiz-score").textContent = standing.score && `· Score ${standing.score}`;
}

// For a try that was made elsewhere, or whose code was still waiting when the page was opened.
const showLastTry = (button) => working(button, async (exercise, id) => {
  const report = await ask("check", { exercise: id, waiting: true });
  showReport(exercise, report);
  const typed = namesIn(exercise).filter((name) => unsaved.has(name));
  [...report.edited, ...typed].forEach(outdate);
});

addEventListener("replied", ({ detail: { what, status, body, reply } }) => {
  if (!reply.standing) return;
  standing = reply.standing;
  if (what === "check" || reply.report) {
    const exercise = exerciseNamed(body.exercise), tries = standing.exercises[body.exercise];
    const free = !reply.used && !body.waiting && tries.left;
    exercise.querySelector(".free").textContent = free ? "That used no try, since nothing readable had changed." : "";
    if (status === 202) {
      // The request is repeated, and must not try what has been typed since.
      body.waiting = true;
      exercise.querySelector(".score").textContent = "Running your code…";
    } else {
      inView.set(body.exercise, tries.made);
    }
  }
  showStanding();
});
listeners.push((name, field) => field.closest(".exercise").querySelector(".free")?.replaceChildren());

// Resolves to whether the student went ahead.
function agrees(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

// The exercise whose Check was pressed last, and whether its marks were still about its answers.
let pressed;
askCheck = async (id, names) => {
  const before = names.map(answerTo), { unchanged } = pressed;
  // The save also checks, if the server then holds these texts and there is nothing to ask first.
  const texts = Object.fromEntries(names.map((name) => [name, unsaved.get(name)?.text ?? saved.get(name)]));
  const { report } = await save(disputed.size ? {} : { exercise: id, texts });
  if (report) return report;
  requireUndisputed(names);
  if (names.some((name, at) => answerTo(name) !== before[at] && !unsaved.has(name))) {
    throw new Error("Not checked: an answer was changed in another tab or device. Look at it first.");
  }
  if (standing.exercises[id].left === 1 && !unchanged) {
    if (!await agrees(document.getElementById("last-try"))) throw new Error("Not checked.");
  }
  return ask("check", { exercise: id });
};

let entering = false;
document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
  entering = key === "Enter" && !ctrlKey && !metaKey && target.matches(".field *");
  setTimeout(() => { entering = false; });
}, true);
document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-check]");
  if (!button) return;
  const exercise = button.closest(".exercise");
  pressed = { id: exercise.dataset.exercise, unchanged: Boolean(exercise.querySelector(".score [data-score]")) };
  // Where tries are counted, Enter in the last box only moves to the button.
  if (entering && standing.exercises[pressed.id].left !== null) {
    event.stopPropagation();
    setTimeout(() => button.focus());
  }
}, true);

setup.edited.forEach(outdate);
showStanding();
