title: Slopes along a chain
params:
  slopes: {choice: [0.2, 0.3, 0.4, 0.6, 0.8, 1.5, 2.5], size: 3, distinct: true}
  nudge: {choice: [0.02, 0.05]}
  cut: {min: 1, max: 3}
require:
  - chain(slopes) < 0.9
prompt: |
  A signal passes through three layers, one after another. At the current input, the layers have the
  slopes ${{ slopes[0] }}$, ${{ slopes[1] }}$ and ${{ slopes[2] }}$.
parts:
  overall:
    type: number
    prompt: What is the slope of the final output with respect to the first input?
    answer: chain(slopes)
  moved:
    type: number
    prompt: The first input is nudged by ${{ nudge }}$. How far do these slopes say that the final output moves?
    answer: overall * nudge
    mistakes:
      - answer: overall / nudge
        feedback: A slope is the move per unit of nudge, so going from slope to move multiplies.
        code: divided-for-multiplied
  broken:
    type: choice
    prompt: On another input, layer {{ cut }} has the slope 0 and the others are unchanged. What is the overall slope then?
    options:
      zero: Exactly 0
      rest:
        text: The product of the other two slopes
        feedback: That would be so if layer {{ cut }} had the slope 1.
      added:
        text: The sum of the other two slopes
        feedback: Slopes along a chain do not add.
      depends:
        text: It cannot be told without the layers' outputs
        feedback: The slopes alone decide it, just as in the first part.
    answer: zero
hints:
  - Follow a small nudge through. The first layer scales it, and hands the result to the second.
  - A layer with slope 0 does not move at all when its input is nudged.
solution: |
  Each layer scales the change that reaches it, so the slopes multiply:
  ${{ slopes | join(' \\times ') }} = {{ overall }}$. A nudge of ${{ nudge }}$ then moves the output by
  about ${{ overall }} \times {{ nudge }} = {{ moved }}$.

  One factor of 0 makes the whole product 0, wherever in the chain it stands.
