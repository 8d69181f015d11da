title: Activation functions
# This seed is public, so anyone can work out the keys. `grader init` writes a private one.
seed: public-sample
