title: Know your activations
prompt: Compare sigmoid, tanh, ReLU, Leaky ReLU, PReLU and softmax.
parts:
  saturating:
    type: choices
    prompt: Which of these go flat for large positive inputs?
    options:
      sigmoid: Sigmoid
      tanh: tanh
      relu: {text: ReLU, feedback: ReLU is flat only on the negative side.}
      leaky: {text: Leaky ReLU, feedback: Leaky ReLU is flat nowhere.}
      prelu: {text: PReLU, feedback: PReLU passes a positive input through unchanged.}
    answer: [sigmoid, tanh]
  negative:
    type: choices
    prompt: Which of these can give a negative output?
    options:
      tanh: tanh
      leaky: Leaky ReLU
      prelu: PReLU with $a = 0.25$
      sigmoid: {text: Sigmoid, feedback: Sigmoid is 1 divided by a positive number.}
      relu: {text: ReLU, feedback: ReLU turns a negative input into 0.}
      softmax: {text: Softmax, feedback: Every exponential in softmax is positive.}
    answer: [tanh, leaky, prelu]
  cheapest:
    type: text
    prompt: Which of the six is the cheapest to compute? Give its name.
    answer: [ReLU, rectified linear unit, rectifier, plain ReLU, the ReLU]
    mistakes:
      - answer: Leaky ReLU
        feedback: That is cheap, but it still multiplies a negative input by something.
        code: nearly-cheapest
  learned:
    type: choice
    prompt: Which of these has a parameter of its own that is learned in training?
    options:
      prelu: PReLU
      relu: {text: ReLU, feedback: "There is nothing to adjust in $\\max(0, z)$."}
      tanh: {text: tanh, feedback: The neuron's weights are learned but tanh itself is fixed.}
      softmax: {text: Softmax, feedback: Softmax depends on the scores and nothing else.}
    answer: prelu
hints:
  - Sketch each curve, and look at both of its ends.
  - Write out each formula. Count its operations, and look for any letter other than the input.
solution: |
  **Sigmoid and tanh** level off at 1, while the ReLUs keep climbing. **tanh, Leaky ReLU and PReLU** keep
  the sign of a negative input. **ReLU** needs only one comparison, with no exponential or
  multiplication. The P in **PReLU** stands for parametric: its $a$ is trained along with the weights.
