title: A sample course
seed: browser-tests
