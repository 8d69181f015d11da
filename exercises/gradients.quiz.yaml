title: Gradients through a network
exercises:
  - chain-of-slopes
  - chain-rule-neuron
  - vanishing-gradient
  - rank-the-paths
  - dead-neuron
  - leak-to-the-rescue
  - zero-centring
