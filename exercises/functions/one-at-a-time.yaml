title: Which outputs notice?
params:
  zs: {min: 0.4, max: 2.5, step: 0.1, size: 3, distinct: true}
  f: {choice: [sigmoid, tanh, ReLU]}
  k: {min: 1, max: 3}
prompt: |
  A layer of three neurons has the pre-activations $[z_1, z_2, z_3] = {{ zs }}$ and the outputs
  $a_1, a_2, a_3$. Then $z_{ {{ k }} }$ goes up by 1, while the other two stay as they are.
parts:
  alone:
    type: choices
    prompt: The activation is {{ f }}. Which outputs change?
    options:
      a1: {text: $a_1$, feedback: Look at which inputs appear in the formula for $a_1$.}
      a2: {text: $a_2$, feedback: Look at which inputs appear in the formula for $a_2$.}
      a3: {text: $a_3$, feedback: Look at which inputs appear in the formula for $a_3$.}
    answer: ["a{{ k }}"]
    shuffle: false
  together:
    type: choices
    prompt: The activation is softmax instead. What happens?
    options:
      own-up: $a_{ {{ k }} }$ goes up.
      others-down: The other two outputs go down.
      sum-same: The sum of the outputs stays the same.
      others-same:
        text: The other two outputs stay the same.
        feedback: All three outputs share one denominator.
      others-up:
        text: The other two outputs go up.
        feedback: Their numerators have not changed. What has their denominator done?
      sum-up:
        text: The sum of the outputs goes up.
        feedback: Add the three softmax fractions, and see what you get.
    answer: [own-up, others-down, sum-same]
hints:
  - Write out the formula for one output under each activation.
  - Softmax is $a_i = e^{z_i} / (e^{z_1} + e^{z_2} + e^{z_3})$.
solution: |
  Under {{ f }}, each output depends on its own neuron alone, so only $a_{ {{ k }} }$ changes.

  Softmax is the exception. Raising $z_{ {{ k }} }$ enlarges the shared denominator, so the other two
  outputs fall. The three still add up to 1, so $a_{ {{ k }} }$ gains exactly what they lose.
