title: Write a nudge estimator
params:
  z: {min: 0.3, max: 2, step: 0.1}
prompt: |
  Complete `nudge_slope(f, z, h)` in `nudge.py`. It estimates the slope of any function `f` at `z`
  by nudging the input from `z` to `z + h`. Call `f` with one float at a time.
parts:
  nudge_slope:
    type: code
    prompt: One of your cases is `nudge_slope(sigmoid, {{ z }}, 0.1)`.
    file: nudge.py
    function: nudge_slope
    points: 2
    cases:
      - [sigmoid, z, 0.1]
      - [tanh, -0.7, 0.01]
      - [relu, -0.1, 0.5]
    generated:
      - args: [sigmoid, uniform(-3, 3), uniform(0.05, 0.5)]
        count: 2
      - args: [tanh, uniform(-2, 2), uniform(-0.5, -0.05)]
        count: 2
    mistakes:
      - answer: 'lambda f, z, h: (f(z + h) - f(z - h)) / (2 * h)'
        feedback: That nudges both ways, which is a good estimate too. Here, nudge only to z + h.
        credit: 0.5
    starter: |
      def nudge_slope(f, z, h):
          """Estimate the slope of the function f at z, from a nudge of size h."""
          raise NotImplementedError  # Replace this line with your code.
hints:
  - Slope is how far the output moves, divided by how far the input moved.
solution: |
  The input moves by $h$ and the output by $f(z + h) - f(z)$, so the estimate is
  $(f(z + h) - f(z)) / h$.
