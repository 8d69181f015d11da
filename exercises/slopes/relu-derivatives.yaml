title: The slopes of the three ReLUs
params:
  alpha: {choice: [0.01, 0.02, 0.05]}
prompt: |
  The ReLUs are made of two straight pieces, so their slopes come in two cases. Write cases
  as in `5 if z > 2 else 7`. There is no slope at exactly $z = 0$, so any value will do there.
parts:
  plain:
    type: derivative
    prompt: The derivative of $\mathrm{ReLU}(z) = \max(0, z)$
    of: relu(z)
    wrt: z
    model: 1 if z > 0 else 0
    mistakes:
      - answer: sign(z)
        feedback: That is the slope of $|z|$. What does ReLU do to the left of 0?
        code: relu-absolute
    examples:
      - {answer: 0 if z < 0 else 1, status: correct}
      - {answer: "1", status: incorrect}
  leaky:
    type: derivative
    prompt: The derivative of a Leaky ReLU that is $z$ for $z > 0$, and ${{ alpha }} z$ otherwise
    of: z if z > 0 else alpha*z
    wrt: z
    mistakes:
      - answer: 1 if z > 0 else -alpha
        feedback: The output is negative on the left, but does the line rise or fall there?
        code: leak-sign
      - answer: 1 if z > 0 else 10*alpha
        feedback: Your leak is ten times too large. Check the decimal point.
        code: leak-too-large
      - answer: 1 if z > 0 else alpha*z
        feedback: For negative $z$ you gave the value, not the slope.
        code: value-for-slope
  learned:
    type: derivative
    prompt: The derivative with respect to $z$ of PReLU, which is $z$ for $z > 0$, and $az$ otherwise
    of: z if z > 0 else a*z
    wrt: z
    variables: [z, a]
    mistakes:
      - answer: 1 if z > 0 else a*z
        feedback: For negative $z$ you gave the value, not the slope.
        code: value-for-slope
hints:
  - Differentiate each straight piece on its own.
  - The slope of a straight line is the number that multiplies $z$.
solution: |
  For $z > 0$ all three are the line $z$, with slope 1. For $z < 0$ the slope is $0$ for ReLU,
  ${{ alpha }}$ for this Leaky ReLU, and $a$ for PReLU.

  So a negative input stops the gradient at a ReLU, while the other two let some of it through.
