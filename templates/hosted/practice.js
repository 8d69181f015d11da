{% include "widgets.js" %}
{% include "site/checking.js" %}
{% include "site/drafting.js" %}

// Some solutions are shown only beside a right answer, so the request for one carries the answers.
document.addEventListener("click", ({ target }) => {
  const exercise = target.closest("[data-keys]")?.closest(".exercise");
  if (exercise) setup.place.texts = textsOf(namesIn(exercise));
}, true);

for (const name of fields.keys()) showAnswer(name, drafts.get(name) ?? setup.texts[name]);
showProgress();
showFirstReadings();
