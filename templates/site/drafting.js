// For a page whose answers the server does not store: the browser keeps them, and a check sends them.
const textsOf = (names) => Object.fromEntries(names.map((name) => [name, answerTo(name)]));
readyToCheck = async (names) => textsOf(names);
listeners.push((name) => drafts.set(name, answerTo(name)));
