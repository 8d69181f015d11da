title: End-of-unit test
intro: Your exercises, their order and their numbers are your own. You will need a calculator.
shuffle: true
reveal: marks
exercises:
  - five-activations
  - {exercise: ranges-and-uses, weight: 0.6}
  - {pick: 1, from: [linear-collapse, relu-bends], points: 3}
  - {pick: 2, from: [nudge-slope, prelu-slope-in-a, shrinking-nudge, chain-rule-neuron], points: 4}
  - {pick: 1, from: [vanishing-gradient, dead-neuron]}
  - {pick: 1, from: [softmax, softmax-jacobian]}
  - {pick: 1, from: [choose-hidden, choose-output], points: 2}
