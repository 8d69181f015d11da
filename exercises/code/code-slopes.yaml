title: Write their slopes
prompt: |
  Complete these functions in `activations.py`. Each returns the exact slope at the float $z$, and
  may call your other functions. No case asks for the slope of a ReLU at exactly 0.
parts:
  sigmoid_slope:
    type: code
    prompt: The slope of sigmoid.
    file: activations.py
    function: sigmoid_slope
    cases: [[0.0], [1.4], [-3.0]]
    hidden: [[40.0]]
    generated:
      - args: [uniform(-6, 6)]
        count: 4
    mistakes:
      - answer: 'lambda z: z * (1 - z)'
        feedback: In s(1 - s), s is sigmoid's output, not its input. Apply sigmoid to z first.
    starter: |
      def sigmoid_slope(z):
          """The slope of sigmoid at the float z."""
          raise NotImplementedError  # Replace this line with your code.
  tanh_slope:
    type: code
    prompt: The slope of tanh.
    file: activations.py
    function: tanh_slope
    cases: [[0.0], [0.5], [-3.0]]
    hidden: [[-40.0]]
    generated:
      - args: [uniform(-3, 3)]
        count: 4
    mistakes:
      - answer: 'lambda z: 1 - z**2'
        feedback: What gets squared is tanh's output, not its input. Apply tanh to z first.
    starter: |
      def tanh_slope(z):
          """The slope of tanh at the float z."""
          raise NotImplementedError  # Replace this line with your code.
  relu_slope:
    type: code
    prompt: The slope of ReLU.
    file: activations.py
    function: relu_slope
    cases: [[1.4], [-0.7]]
    generated:
      - args: [uniform(0.1, 50)]
        count: 2
      - args: [uniform(-50, -0.1)]
        count: 2
    all_or_nothing: true
    starter: |
      def relu_slope(z):
          """The slope of ReLU at the float z."""
          raise NotImplementedError  # Replace this line with your code.
  leaky_relu_slope:
    type: code
    prompt: The slope of Leaky ReLU.
    file: activations.py
    function: leaky_relu_slope
    cases: [[2.0], [-3.0], [-3.0, 0.2]]
    generated:
      - args: [uniform(0.1, 9), uniform(0.01, 0.3)]
      - args: [uniform(-9, -0.1), uniform(0.01, 0.3)]
        count: 2
    all_or_nothing: true
    starter: |
      def leaky_relu_slope(z, alpha=0.01):
          """The slope of Leaky ReLU at the float z."""
          raise NotImplementedError  # Replace this line with your code.
hints:
  - The slopes of sigmoid and tanh can both be written in terms of the function's own output.
  - Each ReLU is two straight lines, so its slope takes just two values.
solution: |
  With $s = \sigma(z)$, sigmoid's slope is $s(1 - s)$, and tanh's is $1 - \tanh^2(z)$. Both ReLUs
  have slope 1 for positive $z$. For negative $z$, ReLU's is 0 and Leaky ReLU's is `alpha`.
