// The author's preview: keys and findings beside each exercise. Trial answers outlast a reload.
{% include "site/drafting.js" %}

for (const button of all("[data-fill]")) {
  button.addEventListener("click", () => {
    for (const field of all("[data-field]", button.closest(".exercise"))) {
      showAnswer(field.dataset.field, setup.models[field.dataset.field]);
      changed(field);
    }
  });
}

for (const name of fields.keys()) {
  if (drafts.get(name) !== null) showAnswer(name, drafts.get(name));
}
for (const [id, keys] of Object.entries(setup.keys)) showKeys(exerciseNamed(id), keys);
showProgress();
showFirstReadings();

// An audit takes a moment, so the exercises in view go first.
const distance = (exercise) => Math.abs(exercise.getBoundingClientRect().top);
for (const exercise of all(".exercise").sort((a, b) => distance(a) - distance(b))) {
  const findings = exercise.querySelector(".findings");
  try {
    const response = await fetch(`/api/audit/${encodeURIComponent(exercise.dataset.exercise)}`);
    const reply = await response.json();
    if (response.ok) findings.innerHTML = reply;
    else findings.textContent = reply.error;
  } catch {
    findings.textContent = "The audit did not finish. Run grader check to see why.";
  }
}
