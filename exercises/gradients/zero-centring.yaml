title: Why centring on zero matters
params:
  zs: {choice: [-2, -1.4, -0.9, -0.5, 0.4, 0.8, 1.3, 1.9], size: 3, distinct: true}
  g: {choice: [-1.5, -0.8, -0.6, 0.6, 0.8, 1.5]}
require:
  - min(zs) < 0 < max(zs)
prompt: |
  Three hidden neurons have the pre-activations ${{ zs }}$. Their outputs $a_1, a_2, a_3$ feed one
  neuron of the next layer, whose sum is $u = w_1 a_1 + w_2 a_2 + w_3 a_3 + b$. On this example, the
  slope of the loss with respect to that sum is $dL/du = {{ g }}$.
parts:
  with_sigmoid:
    type: vector
    prompt: The three gradients $dL/dw_i$, if the hidden activation is sigmoid
    answer: "[g * sigmoid(z) for z in zs]"
    decimals: 3
    mistakes:
      - answer: "[g * sigmoid_slope(z) for z in zs]"
        feedback: The weight $w_i$ multiplies the output $a_i$, so here you need the value, not the slope.
        code: slope-for-value
      - answer: "[sigmoid(z) for z in zs]"
        feedback: That is $du/dw_i$. The chain goes on from $u$ to the loss.
        code: outer-factor-dropped
  with_tanh:
    type: vector
    prompt: The same three gradients, if it is tanh
    answer: "[g * tanh(z) for z in zs]"
    decimals: 3
    mistakes:
      - answer: "[tanh(z) for z in zs]"
        feedback: That is $du/dw_i$. The chain goes on from $u$ to the loss.
        code: outer-factor-dropped
  lesson:
    type: choice
    prompt: With sigmoid, what holds for the step that any single example makes?
    options:
      together: The three weights all rise, or they all fall.
      up:
        text: The three weights all rise.
        feedback: The direction also depends on the sign of $dL/du$, which differs between examples.
      equal:
        text: The three weights all change by the same amount.
        feedback: Compare the sizes of the three gradients.
      free:
        text: Each weight moves in the direction of its own neuron's $z$.
        feedback: Does sigmoid's output keep the sign of its input?
    answer: together
hints:
  - Nudge $w_1$ in the formula for $u$. How fast does $u$ move?
  - Look at the signs within each of your two lists.
solution: |
  Since $du/dw_i = a_i$, each gradient is ${{ g }} a_i$. Sigmoid gives ${{ with_sigmoid | fixed(3) }}$,
  and tanh gives ${{ with_tanh | fixed(3) }}$.

  Sigmoid's outputs are all positive, so every gradient takes the sign of $dL/du$ and the weights all
  move the same way. To raise one and lower another, training has to zigzag. The outputs of tanh have
  both signs, so one step can do it.
