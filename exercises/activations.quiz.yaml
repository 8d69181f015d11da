title: Activation functions
exercises:
  - sigmoid-value
  - nudge-slope
  - five-activations
  - softmax
  - sigmoid-derivative
