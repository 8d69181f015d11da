title: From a probability back to its input
params:
  p: {min: 0.6, max: 0.95, step: 0.01}
require:
  # Near 0.66, sigmoid and its inverse give the same number.
  - abs(log(p / (1 - p)) - sigmoid(p)) > 0.01
prompt: |
  A weather service warns of rain when its network's output $\sigma(z)$ is at least ${{ p }}$.
parts:
  edge:
    type: number
    prompt: At which $z$ is $\sigma(z)$ exactly ${{ p }}$?
    answer: log(p / (1 - p))
    decimals: 3
    mistakes:
      - answer: sigmoid(p)
        feedback: You put ${{ p }}$ into the sigmoid. It is what must come out.
        code: forwards-for-backwards
      - answer: log10(p / (1 - p))
        feedback: Undo $e^{-z}$ with the natural logarithm, not the one to base 10.
        code: base-ten
  reason:
    type: choice
    prompt: The service can skip the sigmoid, and just check whether $z$ is at least that value. Why?
    options:
      monotonic: Sigmoid always rises, so a larger $z$ gives a larger output.
      positive:
        text: Sigmoid is always positive.
        feedback: It is, but a positive function could still go up and down.
      bounded:
        text: Sigmoid stays below 1.
        feedback: It does, but a bounded function could still cross ${{ p }}$ many times.
      linear:
        text: Sigmoid is proportional to $z$.
        feedback: Doubling $z$ does not double the output, which can never pass 1.
    answer: monotonic
hints:
  - Set $1/(1 + e^{-z})$ equal to ${{ p }}$, and turn both sides upside down.
  - Get $e^{-z}$ on its own, then take a logarithm.
solution: |
  From $1 + e^{-z} = 1/{{ p }}$ we get $e^{-z} = {{ 1 - p }}/{{ p }}$, so

  $$z = \ln \frac{ {{ p }} }{ {{ 1 - p }} } = {{ edge | fixed(3) }}.$$

  Sigmoid is monotonic: it crosses each height once, going up. So every larger $z$ gives a warning too.
