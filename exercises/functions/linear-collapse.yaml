title: Layers without an activation
params:
  w1: {choice: [-3, -2, 2, 3, 4]}
  b1: {choice: [-3, -2, 2, 3]}
  w2: {choice: [-4, -2, 3, 5]}
  b2: {choice: [-5, -1, 1, 4]}
require:
  - w1 * w2 != w1 + w2
  - w2 * b1 + b2 != 0
prompt: |
  Two layers of one neuron each are stacked, with no activation between them:

  $$h = {{ w1 }} x {{ b1 | signed }}, \qquad y = {{ w2 }} h {{ b2 | signed }}.$$
parts:
  weight:
    type: number
    prompt: A single neuron, $y = wx + b$, can do the work of both layers. What is its weight $w$?
    answer: w1 * w2
    mistakes:
      - answer: w1 + w2
        feedback: The second layer multiplies whatever the first gives it. The weights do not add.
        code: slopes-added
  bias:
    type: number
    prompt: What is its bias $b$?
    answer: w2 * b1 + b2
    mistakes:
      - answer: b1 + b2
        feedback: The first bias is part of $h$, so the second weight multiplies it too.
        code: biases-added
      - answer: w2 * b1
        feedback: You left out the second layer's bias.
        code: bias-left-out
  deeper:
    type: choice
    prompt: You stack 100 such layers, still with no activation. What can the network compute?
    options:
      line: Straight lines only
      polynomial:
        text: Polynomials of degree up to 100
        feedback: The weights multiply one another, but is $x$ ever multiplied by itself?
      bends:
        text: Lines with up to 100 corners
        feedback: A corner needs something like ReLU between the layers.
      anything:
        text: Almost any curve, given enough training
        feedback: Training only changes weights and biases. What did those give you for two layers?
    answer: line
hints:
  - Put the formula for $h$ into the formula for $y$, and multiply out.
  - If two layers merge into one, what can you do with that one and a third?
solution: |
  $$y = {{ w2 }}({{ w1 }} x {{ b1 | signed }}) {{ b2 | signed }} = {{ weight }} x {{ bias | signed }}$$

  The same step merges a third layer, a fourth, and so on. Without a non-linear activation, any
  stack is one linear map, and its depth buys nothing.
