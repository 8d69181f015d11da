# Each entry swaps a reference function for a wrong one. Any answer that the wrong one
# explains gets the feedback, and the entry's name is the code in class statistics.
sigmoid-sign:
  replace: sigmoid
  with: sigmoid(-z)
  feedback: You used $e^{z}$ where sigmoid has $e^{-z}$.
sigmoid-for-tanh:
  replace: tanh
  with: sigmoid(z)
  feedback: That is sigmoid's value. This asks for tanh, which runs from $-1$ to $1$.
relu-absolute:
  replace: relu
  with: abs(z)
  feedback: ReLU is not $|z|$. It turns a negative input into 0.
leak-too-large:
  replace: leaky_relu
  with: leaky_relu(z, 10 * alpha)
  feedback: Your leak is ten times too large. Check the decimal point in $\alpha$.
leak-sign:
  replace: leaky_relu
  with: abs(leaky_relu(z, alpha))
  feedback: Leaky ReLU shrinks a negative input but keeps its sign.
bias-left-out:
  replace: neuron
  with: neuron(weights, inputs, 0)
  feedback: You left out the bias. Add it to the weighted sum.
output-sigmoid-left-out:
  replace: probability
  with: z
  feedback: That is the output neuron's sum. Pass it through the sigmoid to get a probability.
