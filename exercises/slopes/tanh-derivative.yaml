title: The slope of tanh, exactly
prompt: |
  Take

  $$\tanh(z) = \frac{e^z - e^{-z}}{e^z + e^{-z}}.$$
parts:
  derivative:
    type: derivative
    prompt: Find $\tanh'(z)$. Any equivalent form will do, and you may write $t$ for $\tanh(z)$.
    of: tanh(z)
    wrt: z
    define: {t: tanh(z)}
    points: 2
    mistakes:
      - answer: t(1 - t)
        feedback: That is the pattern of sigmoid's slope. It does not carry over to tanh.
        code: sigmoid-for-tanh
      - answer: 1 + t^2
        feedback: That is the pattern of the trigonometric tan. Check your signs.
        code: tan-for-tanh
    examples:
      - {answer: 4/(e^z + e^(-z))^2, status: correct}
      - {answer: 1 - t, status: incorrect}
  steepest:
    type: number
    prompt: Sigmoid's slope is at most 0.25. The greatest slope of tanh is how many times that?
    answer: tanh_slope(0) / sigmoid_slope(0)
    mistakes:
      - answer: tanh_slope(0)
        feedback: That is tanh's greatest slope itself. Now compare it with sigmoid's.
        code: ratio-not-taken
hints:
  - Use the quotient rule. The top's derivative is the bottom, and the bottom's is the top.
  - An S-shaped curve is steepest at its centre.
solution: |
  Call the top $u$ and the bottom $v$. Then $u' = v$ and $v' = u$, so

  $$\tanh'(z) = \frac{v^2 - u^2}{v^2} = 1 - \tanh^2(z).$$

  This is largest where $\tanh(z) = 0$, at $z = 0$. There it is 1, which is {{ steepest }} times
  sigmoid's 0.25.
