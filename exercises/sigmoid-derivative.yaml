title: The slope of sigmoid, exactly
prompt: |
  Nudging estimates a slope at one point. Differentiating gives it at every point. Take

  $$\sigma(z) = \frac{1}{1 + e^{-z}}.$$
parts:
  derivative:
    type: derivative
    prompt: Find $\sigma'(z)$. Any equivalent form will do, and you may write $s$ for $\sigma(z)$.
    of: sigmoid(z)
    wrt: z
    define: {s: sigmoid(z)}
    points: 2
hints:
  - Write the function as $(1 + e^{-z})^{-1}$ and use the chain rule.
  - The inner function $1 + e^{-z}$ brings a minus sign of its own.
solution: |
  By the chain rule,

  $$\sigma'(z) = -(1 + e^{-z})^{-2} \cdot (-e^{-z}) = \frac{e^{-z}}{(1 + e^{-z})^2}.$$

  Since $e^{-z}/(1 + e^{-z}) = 1 - \sigma(z)$, this is $\sigma(z)(1 - \sigma(z))$. A network that has
  computed the output gets the slope almost for free.
