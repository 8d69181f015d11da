title: Three ReLUs on one layer
params:
  zs: {choice: [-4.5, -3.6, -3, -2.4, -1.5, -0.8, 0.7, 1.3, 2.2, 3.4], size: 4, distinct: true}
  a: {choice: [0.15, 0.2, 0.3, 0.35, 0.4]}
require:
  - sum(z < 0 for z in zs) == 2
prompt: |
  The four neurons of a layer have the pre-activations ${{ zs }}$. Give the layer's four outputs, in
  the same order, under each of these activations.
parts:
  plain:
    type: vector
    prompt: ReLU
    answer: "[relu(z) for z in zs]"
    # Knowing where the zeros go is the point.
    guessable: true
  leaky:
    type: vector
    prompt: Leaky ReLU with $\alpha = 0.01$
    answer: "[leaky_relu(z) for z in zs]"
  learned:
    type: vector
    prompt: PReLU, whose $a$ has moved from 0.25 to ${{ a }}$ in training
    answer: "[prelu(z, a) for z in zs]"
    mistakes:
      - answer: "[prelu(z) for z in zs]"
        feedback: That uses the value that $a$ started from. Use the one that it has learned.
        code: starting-a
hints:
  - Take the neurons one at a time, and first ask whether the input is positive.
  - The three activations differ only in the factor by which they multiply a negative input.
solution: |
  All three pass a positive input through unchanged. A negative one is multiplied by a factor:

  | Activation | Factor | Outputs |
  |---|---|---|
  | ReLU | $0$ | ${{ plain }}$ |
  | Leaky ReLU | $0.01$ | ${{ leaky }}$ |
  | PReLU | ${{ a }}$ | ${{ learned }}$ |
