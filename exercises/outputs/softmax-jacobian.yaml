title: The softmax Jacobian
params:
  s1: {min: 0.1, max: 0.7, step: 0.05}
  s2: {min: 0.1, max: 0.7, step: 0.05}
let:
  s: "[s1, s2, 1 - s1 - s2]"
require:
  - s[2] >= 0.1
  - len(set(s)) == 3
prompt: |
  Softmax has turned three scores $x_1, x_2, x_3$ into the probabilities $s = {{ s }}$. Each probability
  depends on every score, so there are nine slopes:

  $$\frac{\partial s_i}{\partial x_j} = s_i (\delta_{ij} - s_j),$$

  where $\delta_{ij}$ is 1 if $i = j$, and 0 otherwise.
parts:
  jacobian:
    type: table
    prompt: In row $s_i$ and column $x_j$, give $\partial s_i / \partial x_j$.
    rows:
      s1: {i: 0}
      s2: {i: 1}
      s3: {i: 2}
    columns:
      x1:
        type: number
        answer: s[i] * ((i == 0) - s[0])
        mistakes:
          - &no-delta
            answer: -s[i] * s[i]
            feedback: Check the bracket. It holds $\delta_{ij}$, less the probability of this column.
            code: jacobian-bracket
          - &own-slope
            answer: s[i] * (1 - s[i])
            feedback: That is the slope with respect to the row's own score. Here $i \ne j$.
            code: diagonal-everywhere
      x2:
        type: number
        answer: s[i] * ((i == 1) - s[1])
        mistakes: [*no-delta, *own-slope]
      x3:
        type: number
        answer: s[i] * ((i == 2) - s[2])
        mistakes: [*no-delta, *own-slope]
    labels: {s1: $s_1$, s2: $s_2$, s3: $s_3$, x1: $x_1$, x2: $x_2$, x3: $x_3$}
    decimals: 4
    points: 3
  columns:
    type: choice
    prompt: Each column adds up to 0. Why?
    options:
      total: The probabilities always add up to 1, so what one gains the others lose.
      luck:
        text: It is a coincidence of these particular probabilities.
        feedback: Try the formula with other probabilities.
      minimum:
        text: The network is at a minimum of its loss.
        feedback: No loss appears in these slopes. They describe softmax alone.
      symmetric:
        text: The table is symmetric about its diagonal.
        feedback: It is, but many symmetric tables have columns that do not add up to 0.
    answer: total
hints:
  - The three cells on the diagonal have $\delta_{ij} = 1$. The other six have $\delta_{ij} = 0$.
  - A column says how each probability responds when one score is nudged.
solution: |
  On the diagonal the slope is $s_i(1 - s_i)$, as for a sigmoid. Elsewhere it is $-s_i s_j$.

  | | $x_1$ | $x_2$ | $x_3$ |
  |---|---|---|---|
  {%- for row in jacobian %}
  | $s_{ {{ loop.index }} }$ | ${{ jacobian[row].x1 }}$ | ${{ jacobian[row].x2 }}$ | ${{ jacobian[row].x3 }}$ |
  {%- endfor %}

  Raising a score lifts its own probability and lowers the others. The total is fixed at 1, so the
  changes in a column cancel.
