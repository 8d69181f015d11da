title: What activations do
intro: This is practice. Once you have handed it in, you will see the worked solutions.
reveal: solution
exercises:
  - one-neuron
  - tanh-value
  - relu-family
  - name-the-curves
  - sigmoid-backwards
  - linear-collapse
  - relu-bends
  - ranges-and-uses
