title: A neuron that never fires
params:
  xs: {min: 0.5, max: 3, step: 0.25, size: 4, distinct: true}
  w: {choice: [0.4, 0.8, 1.2]}
  b: {min: -5, max: -2, step: 0.2}
let:
  data: sorted(xs)
require:
  - w * max(xs) + b <= -0.3
prompt: |
  After one oversized training step, a ReLU neuron is left with the weight $w = {{ w }}$ and the bias
  $b = {{ b }}$. Its whole training set is the four inputs $x = {{ data }}$, and these never change.
parts:
  sums:
    type: vector
    prompt: Its four pre-activations $z = wx + b$, in order
    answer: "[neuron([w], [x], b) for x in data]"
  gradient:
    type: number
    prompt: The slope of its output with respect to $b$, added up over the four examples
    answer: sum(relu_slope(z) for z in sums)
    # Always 0, which is what makes the neuron dead.
    guessable: true
    mistakes:
      - answer: len(data)
        feedback: That is the slope of $z$ with respect to $b$. The ReLU comes after it in the chain.
        code: outer-factor-dropped
  future:
    type: choice
    prompt: Plain gradient descent carries on for a million steps. What happens to this neuron?
    options:
      stuck: Its weight and bias never change again.
      slow:
        text: It recovers, but slowly.
        feedback: That would need a small gradient. How large is this one?
      rate:
        text: It recovers if the learning rate is raised.
        feedback: The step is the learning rate times the gradient. Try it with your gradient.
      falls:
        text: Its bias keeps falling.
        feedback: A bias moves only when its gradient says so.
    answer: stuck
  alive:
    type: interval
    prompt: With the same weight, which biases $b$ would give a positive output on at least one example?
    answer: "({{ -w * max(xs) }}, inf)"
    mistakes:
      - answer: "({{ -w * min(xs) }}, inf)"
        feedback: Those biases make it fire on every example. One is enough.
        code: all-for-any
hints:
  - By the chain rule, the slope with respect to $b$ is ReLU's slope at $z$, times 1.
  - As the bias rises, which example's $z$ is the first to pass 0?
solution: |
  The pre-activations are ${{ sums }}$. All are negative, so ReLU's slope is 0 on every example, and so
  is the gradient of both $w$ and $b$. They never move, so the pre-activations stay negative: the
  neuron is **dead**.

  The largest input is the first to wake it. That takes ${{ w }} \times {{ max(xs) }} + b > 0$, or
  $b > {{ -w * max(xs) }}$.
