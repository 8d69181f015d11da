title: Smaller nudges, better slopes
params:
  z: {min: 0.3, max: 1.2, step: 0.05}
prompt: |
  Estimate the slope of tanh at $z = {{ z }}$ with ever smaller nudges $h$. Before any nudge, the
  output is $\tanh({{ z }}) = {{ tanh(z) | fixed(6) }}$.
figures:
  - alt: >
      The tanh curve, bending over as it rises. A straight line cuts it at z = {{ z }} and at
      z = {{ z + 1 }}, and lies below it in between.
    caption: The largest nudge, $h = 1$.
    curves: {$\tanh(z)$: tanh}
    secant: {of: tanh, at: z, nudge: 1, label: line through the two outputs}
    x: {label: $z$, min: -0.5, max: 3}
    y: {label: output, min: -0.5, max: 1.25}
parts:
  nudges:
    type: table
    prompt: For each nudge, give the new output and the slope that it suggests.
    rows:
      large: {h: 1}
      medium: {h: 0.5}
      small: {h: 0.1}
    columns:
      after: {type: number, answer: tanh(z + h), decimals: 6}
      slope:
        type: number
        answer: (after - tanh(z)) / h
        decimals: 4
        mistakes:
          - answer: after - tanh(z)
            feedback: That is how far the output moved. Now divide by the nudge.
            code: not-divided-by-nudge
          - answer: tanh_slope(z)
            feedback: That is the exact derivative. This cell asks for the estimate from its nudge.
            code: exact-for-estimate
    labels: {large: $h = 1$, medium: $h = 0.5$, small: $h = 0.1$, after: $\tanh(z + h)$, slope: Slope}
    points: 3
  limit:
    type: number
    prompt: What value do the estimates approach as $h$ shrinks towards 0?
    answer: tanh_slope(z)
    decimals: 4
    mistakes:
      - answer: nudges.small.slope
        feedback: That is your best estimate, but a smaller nudge would move it further still.
        code: estimate-for-exact
hints:
  - Each slope is $(\tanh(z + h) - \tanh(z)) / h$.
  - The limit of the estimates is the derivative, which has a formula.
solution: |
  {% for h, row in [(1, nudges.large), (0.5, nudges.medium), (0.1, nudges.small)] %}
  - $h = {{ h }}$ gives $({{ row.after | fixed(6) }} - {{ tanh(z) | fixed(6) }}) / {{ h }} = {{ row.slope | fixed(4) }}$.
  {%- endfor %}

  These climb towards the derivative, $1 - \tanh^2({{ z }}) = {{ limit | fixed(4) }}$. Each falls short
  because the curve flattens to the right of $z$, and the nudge averages over that flatter stretch.
