title: Estimate a slope by nudging
params:
  z: {min: -3, max: 3, step: 0.05}
  h: {choice: [0.1, 0.2]}
let:
  nudged: z + h
require:
  - abs(z) >= 0.5
  # The estimate must differ visibly from the exact derivative.
  - abs(nudge_slope(sigmoid, z, h) - sigmoid_slope(z)) > 0.002
prompt: |
  You can measure a slope without calculus: nudge the input, and see how far the output moves.
  Do this for the sigmoid $\sigma(z) = 1/(1 + e^{-z})$, at $z = {{ z }}$ with the nudge $h = {{ h }}$.
figures:
  - alt: >
      The sigmoid curve. A short straight line passes through its points at z =
      {{ z }} and {{ nudged }}.
    caption: Your estimate is the slope of the straight line through the two points.
    curves: {$\sigma(z)$: sigmoid}
    secant: {of: sigmoid, at: z, nudge: h, label: line through the two outputs}
    x: {label: $z$, min: -4, max: 4}
    y: {label: output, min: 0, max: 1}
parts:
  before:
    type: number
    prompt: The output before the nudge, $\sigma({{ z }})$
    answer: sigmoid(z)
    decimals: 6
  after:
    type: number
    prompt: The output after the nudge, $\sigma({{ nudged }})$
    answer: sigmoid(nudged)
    decimals: 6
  slope:
    type: number
    prompt: The slope that these two outputs give
    answer: (after - before) / h
    decimals: 3
    points: 2
    mistakes:
      - answer: after - before
        feedback: That is how far the output moved. Now divide by the nudge.
        credit: 0.25
        code: not-divided-by-nudge
      - answer: sigmoid_slope(z)
        feedback: That is the exact derivative. This part asks for the estimate from your two outputs.
        code: exact-for-estimate
hints:
  - A slope is the change in the output, divided by the change in the input.
  - Keep all six decimals until the end. The two outputs are close, so early rounding spoils their difference.
solution: |
  The output moves from ${{ before | fixed(6) }}$ to ${{ after | fixed(6) }}$, so the slope is about

  $$\frac{ {{ after | fixed(6) }} - {{ before | fixed(6) }} }{ {{ h }} } = {{ slope | fixed(3) }}.$$

  The exact derivative is ${{ sigmoid_slope(z) | fixed(3) }}$. A smaller nudge would come closer to it.
