# Activation functions (17 points)
#
# Type each answer after its colon, as you would write it:   name: 1.25
# Keep the spaces at the start of each line. Lines that start with # are not read.
# To see how your answers will be read, run:   grader validate answers.yaml

quiz: activations
student: sample-unfinished

answers:

  # ----------------------------------------------------------------------------
  # Exercise 1: The output of a sigmoid neuron (1 point)
  #
  # A neuron's weighted sum comes to z = -2.15. It passes this through the sigmoid,
  #     σ(z) = 1/(1 + e^(-z)).
  sigmoid-value:

    # What is the neuron's output, σ(-2.15)?
    # Give a number to 4 decimal places. (1 point)
    value: 1/(1+e^-z)

  # ----------------------------------------------------------------------------
  # Exercise 2: Estimate a slope by nudging (4 points)
  #
  # You can measure a slope without calculus: nudge the input, and see how far the output moves.
  # Do this for the sigmoid σ(z) = 1/(1 + e^(-z)), at z = 0.85 with the nudge h = 0.2.
  # Figure: The sigmoid curve around z = 0.85. A short straight line passes through its points
  # at 0.85 and 1.05.
  nudge-slope:

    # The output before the nudge, σ(0.85)
    # Give a number to 6 decimal places. (1 point)
    before: 0.70

    # The output after the nudge, σ(1.05)
    # Give a number to 6 decimal places. (1 point)
    after: 0.740775

    # The slope that these two outputs give
    # Give a number to 3 decimal places. (2 points)
    slope: 0.201

  # ----------------------------------------------------------------------------
  # Exercise 3: Five activations, one network (6 points)
  #
  # A small network predicts rain from humidity x_1 = 0.5 and cloud cover x_2 = 0.8. Its two
  # hidden neurons compute
  #     z_1 = 1.6x_1 + 1.6x_2 - 1.2, z_2 = -1.5x_1 + 0.7x_2 - 0.4,
  # and pass these through an activation f to give a_1 = f(z_1) and a_2 = f(z_2). The output
  # neuron gives the probability of rain:
  #     z = 0.8a_1 - a_2 + 0.2, p = σ(z).
  # Figure: The two inputs each feed both hidden neurons, which feed one output neuron. The
  # arrows carry the weights from the formulas above, and each neuron is labelled with its bias.
  five-activations:

    # The first hidden neuron's sum, z_1
    # Give a number to 2 decimal places. (0.5 points)
    z1: 0.88

    # The second hidden neuron's sum, z_2
    # Give a number to 2 decimal places. (0.5 points)
    z2: -0.59

    # Run the network once with each hidden activation. Leaky ReLU has α = 0.01, and PReLU has a
    # = 0.25. The output neuron keeps its sigmoid throughout.
    # Each cell: Give a number to 4 decimal places. (5 points)
    table:
      sigmoid:
        a1: 0.7068
        a2: 0.3566
        z: 0.4088
        p: 0.6008
      tanh:
        a1: 0.7064
        a2: -0.5299
        z: 1.2950
        p: 0.7850
      relu:
        a1:
        a2:
        z:
        p:
      leaky-relu:
        a1:
        a2:
        z:
        p:
      prelu:
        a1:
        a2:
        z:
        p:

  # ----------------------------------------------------------------------------
  # Exercise 4: From scores to probabilities (4 points)
  #
  # A classifier gives four classes the scores x = [3.34, 2.24, 3.97, 2.79]. Softmax turns them
  # into probabilities:
  #     s_i = (e^(x_i))/(∑_j e^(x_j)).
  softmax:

    # The four exponentials e^(x_i), in order
    # Give 4 numbers to 2 decimal places, separated by commas. (1 point)
    exponentials:

    # Their sum
    # Give a number to 2 decimal places. (1 point)
    total:

    # The four probabilities s_i, in order
    # Give 4 numbers to 3 decimal places, separated by commas. (2 points)
    probabilities:

  # ----------------------------------------------------------------------------
  # Exercise 5: The slope of sigmoid, exactly (2 points)
  #
  # Nudging estimates a slope at one point. Differentiating gives it at every point. Take
  #     σ(z) = 1/(1 + e^(-z)).
  sigmoid-derivative:

    # Find σ'(z). Any equivalent form will do, and you may write s for σ(z).
    # Write a formula in z and s. (2 points)
    derivative:

# Leave these as they are. They record which numbers you were given.
fingerprints:
  sigmoid-value: 'f3fc1af015'
  nudge-slope: 'd3cd896ead'
  five-activations: 'eee5497a01'
  softmax: '8601fa3f99'
  sigmoid-derivative: '01f6136bf5'
