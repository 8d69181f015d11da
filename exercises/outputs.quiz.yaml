title: Softmax, and choosing activations
exercises:
  - one-at-a-time
  - softmax-two-classes
  - softmax-large-scores
  - softmax-derivative
  - softmax-jacobian
  - choose-hidden
  - choose-output
  - activation-facts
