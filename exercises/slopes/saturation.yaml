title: Far from zero, the curve goes flat
params:
  near: {min: -0.9, max: -0.1, step: 0.1}
  far: {min: 3.5, max: 5, step: 0.1}
prompt: |
  Two sigmoid neurons each have their input raised by 1. The first goes from $z = {{ near }}$ to
  ${{ near + 1 }}$, and the second from $z = {{ far }}$ to ${{ far + 1 }}$.
figures:
  - alt: The sigmoid curve, with the first neuron marked on its steep middle and the second near its top.
    curves: {$\sigma(z)$: sigmoid}
    points: {first: [near, sigmoid(near)], second: [far, sigmoid(far)]}
    x: {label: $z$, min: -6, max: 6}
    y: {label: output}
parts:
  first:
    type: number
    prompt: By how much does the first neuron's output rise?
    answer: sigmoid(near + 1) - sigmoid(near)
    decimals: 4
    mistakes:
      - answer: sigmoid(near + 1)
        feedback: That is the new output. Take away the old one.
        code: value-for-change
  second:
    type: number
    prompt: By how much does the second neuron's output rise?
    answer: sigmoid(far + 1) - sigmoid(far)
    decimals: 4
    mistakes:
      - answer: sigmoid(far + 1)
        feedback: That is the new output. Take away the old one.
        code: value-for-change
      - answer: sigmoid_slope(far)
        feedback: That is the slope at the starting point. The curve keeps flattening over the step.
        code: exact-for-estimate
  term:
    type: text
    prompt: A neuron that sits far out on the curve, as the second does, is said to be what? Give one word.
    answer: [saturated, saturating, saturation, saturate, saturates, in saturation]
    mistakes:
      - answer: dead
        feedback: That word is for a ReLU whose slope is exactly 0. This neuron's slope is only small.
        code: dead-for-saturated
hints:
  - Work out the output at both ends of each step, to five or six decimals, and subtract.
  - The same word describes a sponge that can take up no more water.
solution: |
  The first output rises by ${{ sigmoid(near + 1) | fixed(6) }} - {{ sigmoid(near) | fixed(6) }} = {{ first | fixed(4) }}$,
  and the second by ${{ sigmoid(far + 1) | fixed(6) }} - {{ sigmoid(far) | fixed(6) }} = {{ second | fixed(4) }}$.

  The same step moves the first about {{ (first / second) | fixed(0) }} times as far. The second neuron
  is **saturated**: its output hardly responds to its input, so its weights learn very slowly.
