title: Nudging PReLU's own parameter
params:
  z0: {min: -4, max: -1.2, step: 0.2}
  h: {choice: [0.02, 0.04, 0.05]}
prompt: |
  PReLU is $z$ for $z > 0$, and $az$ otherwise. Training adjusts $a$ like any weight, so it needs the
  slope of the output with respect to $a$. Hold the input at $z = {{ z0 }}$, and nudge $a$ from
  $0.25$ to ${{ 0.25 + h }}$.
parts:
  before:
    type: number
    prompt: The output with $a = 0.25$
    answer: prelu(z0, 0.25)
  after:
    type: number
    prompt: The output with $a = {{ 0.25 + h }}$
    answer: prelu(z0, 0.25 + h)
  slope:
    type: number
    prompt: The slope with respect to $a$ that these two outputs give
    answer: (after - before) / h
    decimals: 2
    mistakes:
      - answer: after - before
        feedback: That is how far the output moved. Now divide by the nudge in $a$.
        credit: 0.25
        code: not-divided-by-nudge
      - answer: prelu_slope(z0)
        feedback: That is the slope with respect to $z$. Here it is $a$ that moves.
        code: wrong-variable
  general:
    type: derivative
    prompt: |
      Now for any input: differentiate PReLU with respect to $a$. You can write cases as in
      `5 if z > 2 else 7`.
    of: z if z > 0 else a*z
    wrt: a
    variables: [z, a]
    points: 2
    mistakes:
      - answer: z
        feedback: That holds for a negative input. Does $a$ play any part when $z$ is positive?
        credit: 0.25
        code: one-case-only
      - answer: 1 if z > 0 else z
        feedback: For positive $z$ the output is $z$. How much does that change when $a$ moves?
        credit: 0.25
        code: wrong-variable
    examples:
      - {answer: "min(z, 0)", status: correct}
hints:
  - A slope is the change in the output over the change in whatever you nudged.
  - In the last part, treat $z$ as a constant, and take the two cases separately.
solution: |
  The output moves from ${{ before }}$ to ${{ after }}$, so the slope is

  $$\frac{ {{ after }} - {{ before | paren }} }{ {{ h }} } = {{ slope }},$$

  which is the input itself. In general the slope of $az$ with respect to $a$ is $z$, for $z \le 0$.
  For $z > 0$ the output has no $a$ in it, and the slope is 0. So $a$ learns only from negative inputs.
