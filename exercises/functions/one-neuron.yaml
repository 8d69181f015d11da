title: One neuron, from inputs to probability
params:
  x: {min: 0.2, max: 0.9, step: 0.1, size: 3, distinct: true}
  w: {choice: [-1.8, -1.5, -1.2, -0.7, 0.6, 0.9, 1.4, 2.1], size: 3, distinct: true}
  b: {choice: [-0.9, -0.6, -0.4, 0.3, 0.5, 0.8]}
require:
  - min(w) < 0 < max(w)
  - 0.3 <= abs(neuron(w, x, b)) <= 2.5
  # Far enough from the one point where sigmoid changes nothing.
  - abs(probability(neuron(w, x, b)) - neuron(w, x, b)) > 0.05
prompt: |
  A spam filter is a single neuron. It scores an email on three features, $x = {{ x }}$, and has the
  weights $w = {{ w }}$ and the bias $b = {{ b }}$. Its activation is the sigmoid.
parts:
  z:
    type: number
    prompt: The neuron's pre-activation $z$, before the sigmoid
    answer: neuron(w, x, b)
    decimals: 2
  p:
    type: number
    prompt: The probability that it gives to the email being spam
    answer: probability(z)
    decimals: 3
hints:
  - Multiply each feature by its own weight and add up. The bias joins the sum as it is.
  - A probability lies between 0 and 1. The sigmoid is $1/(1 + e^{-z})$.
solution: |
  $$z = {{ w[0] }} \times {{ x[0] }} {{ w[1] | signed }} \times {{ x[1] }} {{ w[2] | signed }} \times {{ x[2] }} {{ b | signed }} = {{ z }}$$

  The sigmoid turns this into $p = 1/(1 + e^{ {{ -z }} }) = {{ p | fixed(3) }}$, so the filter leans
  {{ 'towards' if z > 0 else 'against' }} spam.
