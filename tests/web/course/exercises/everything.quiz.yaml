title: Every kind of answer
intro: One part of **each** type.
exercises: [typed, picked, grid, coded]
