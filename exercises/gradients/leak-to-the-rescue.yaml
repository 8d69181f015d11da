title: A leak keeps a neuron learning
params:
  x: {choice: [1.5, 2, 2.5, 3]}
  w: {min: -1.4, max: -0.6, step: 0.1}
  b: {min: -0.9, max: -0.3, step: 0.2}
  g: {choice: [-8, -6, -4, -3]}
  rate: {choice: [0.1, 0.2, 0.5]}
prompt: |
  A neuron has $w = {{ w }}$ and $b = {{ b }}$, and sees the input $x = {{ x }}$. The slope of the loss
  $L$ with respect to the neuron's output is ${{ g }}$. A ReLU would be stuck here, so the neuron uses
  Leaky ReLU with $\alpha = 0.01$.
parts:
  output:
    type: number
    prompt: The neuron's output
    answer: leaky_relu(neuron([w], [x], b))
    decimals: 4
  gradient:
    type: number
    prompt: The slope of the loss with respect to the weight, $dL/dw$
    answer: chain([g, leaky_relu_slope(neuron([w], [x], b)), x])
    decimals: 4
    mistakes:
      - answer: g * 0.01
        feedback: One link is missing, the slope of $z = wx + b$ with respect to $w$.
        code: inner-factor-dropped
      - answer: g * x
        feedback: One link is missing, the slope of the activation at this negative $z$.
        code: outer-factor-dropped
      - answer: g * 0.1 * x
        feedback: Your leak is ten times too large. Check the decimal point in $\alpha$.
        code: leak-too-large
      - answer: g * leaky_relu(w * x + b) * x
        feedback: You used the activation's value where the chain needs its slope.
        code: value-for-slope
  updated:
    type: number
    prompt: The new weight after one step of gradient descent, with the learning rate ${{ rate }}$
    answer: w - rate * gradient
    decimals: 4
    mistakes:
      - answer: w + rate * gradient
        feedback: That step goes uphill. Gradient descent subtracts the gradient.
        code: uphill-step
hints:
  - The chain has three links, from $w$ to $z$, from $z$ to the output, and from the output to $L$.
  - A step of gradient descent takes the learning rate times the gradient away from the weight.
solution: |
  Here $z = {{ w * x + b }}$ is negative, so the output is $0.01 z = {{ output }}$ and the activation's
  slope is $0.01$. Along the chain,

  $$\frac{dL}{dw} = {{ g }} \times 0.01 \times {{ x }} = {{ gradient }}.$$

  The new weight is ${{ w }} - {{ rate }} \times {{ gradient | paren }} = {{ updated }}$. The step is
  small, but it raises $z$, and enough such steps bring the neuron back.
