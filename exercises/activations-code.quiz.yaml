title: Activation functions in Python
exercises: [code-activations, code-slopes, code-softmax, code-nudge]
