title: ReLU makes a corner
params:
  w: {choice: [2, 4, 5]}
  b: {choice: [-7, -6, -3, 3, 6, 7]}
  v: {choice: [-3, -2, 3]}
  c: {min: 1, max: 4}
require:
  - v * b + c != 0
prompt: |
  Two layers of one neuron each have a ReLU between them:

  $$h = \mathrm{ReLU}({{ w }} x {{ b | signed }}), \qquad y = {{ v }} h {{ c | signed }}.$$
parts:
  flat:
    type: interval
    prompt: For which $x$ is $h$ exactly 0?
    answer: "(-inf, {{ -b / w }}]"
    mistakes:
      - answer: "(-inf, 0]"
        feedback: ReLU looks at the whole of ${{ w }} x {{ b | signed }}$, not at $x$ alone.
        code: bias-left-out
      - answer: "[{{ -b / w }}, inf)"
        feedback: The corner is right, but on that side the neuron is active.
        code: wrong-side
  active:
    type: expression
    prompt: For every other $x$, the network follows a straight line. Write $y$ there, in terms of $x$.
    answer: v*(w*x + b) + c
    variables: [x]
    mistakes:
      - answer: v*w*x + b + c
        feedback: The first bias is part of $h$, so the second weight multiplies it too.
        code: biases-added
      - answer: v*(w*x + b)
        feedback: You left out the second layer's bias.
        code: bias-left-out
hints:
  - ReLU gives 0 when its input is negative, and also when its input is 0.
  - Where its input is positive, ReLU changes nothing, so you can drop it from the formula.
solution: |
  The neuron is off when ${{ w }} x {{ b | signed }} \le 0$, that is for $x \le {{ -b / w }}$. There
  $y = {{ c }}$. Elsewhere

  $$y = {{ v }}({{ w }} x {{ b | signed }}) {{ c | signed }} = {{ v * w }} x {{ (v * b + c) | signed }}.$$

  No single straight line is both, so these two layers cannot be merged. Many such corners can trace
  out almost any curve.
