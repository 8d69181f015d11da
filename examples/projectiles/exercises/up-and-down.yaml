title: Up and down
params:
  u: {min: 6, max: 24, step: 2}
  start: {min: 2, max: 9}
prompt: |
  A ball is thrown straight up from a balcony. With $g$ rounded to 10 m/s², its height in metres after
  $t$ seconds is $y = {{ start }} + {{ u }} t - 5 t^2$.
parts:
  velocity:
    type: derivative
    prompt: Find its velocity, $dy/dt$.
    of: start + u*t - 5*t^2
    wrt: t
    examples:
      - {params: {u: 20}, answer: 10(2 - t), status: correct}
      - {params: {u: 20}, answer: 20 - 5t, status: incorrect}
  rising:
    type: interval
    prompt: For which $t > 0$ is the velocity positive?
    answer: "(0, {{ u / 10 }})"
  top:
    type: choice
    prompt: What is its acceleration at the highest point?
    options:
      down: 10 m/s² downwards
      zero:
        text: Zero
        feedback: The velocity is zero there. Has it stopped changing?
      up:
        text: 10 m/s² upwards
        feedback: The throw is over. Which force still acts on the ball?
    answer: down
hints:
  - Differentiate one term at a time. The ball rises until its velocity reaches 0.
solution: |
  The velocity is ${{ velocity | latex }}$, which is positive until $t = {{ u / 10 }}$. It falls by
  10 m/s every second, at the top as everywhere else.
