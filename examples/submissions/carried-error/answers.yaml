# Activation functions (17 points)
#
# Type each answer after its colon, as you would write it:   name: 1.25
# Keep the spaces at the start of each line. Lines that start with # are not read.
# To see how your answers will be read, run:   grader validate answers.yaml

quiz: activations
student: sample-carried-error

answers:

  # ----------------------------------------------------------------------------
  # Exercise 1: The output of a sigmoid neuron (1 point)
  #
  # A neuron's weighted sum comes to z = -2.85. It passes this through the sigmoid,
  #     σ(z) = 1/(1 + e^(-z)).
  sigmoid-value:

    # What is the neuron's output, σ(-2.85)?
    # Give a number to 4 decimal places. (1 point)
    value: 5.47%

  # ----------------------------------------------------------------------------
  # Exercise 2: Estimate a slope by nudging (4 points)
  #
  # You can measure a slope without calculus: nudge the input, and see how far the output moves.
  # Do this for the sigmoid σ(z) = 1/(1 + e^(-z)), at z = 2.35 with the nudge h = 0.1.
  # Figure: The sigmoid curve around z = 2.35. A short straight line passes through its points
  # at 2.35 and 2.45.
  nudge-slope:

    # The output before the nudge, σ(2.35)
    # Give a number to 6 decimal places. (1 point)
    before: 0.912934

    # The output after the nudge, σ(2.45)
    # Give a number to 6 decimal places. (1 point)
    after: 0.920561

    # The slope that these two outputs give
    # Give a number to 3 decimal places. (2 points)
    slope: 0.076

  # ----------------------------------------------------------------------------
  # Exercise 3: Five activations, one network (6 points)
  #
  # A small network predicts rain from humidity x_1 = 0.6 and cloud cover x_2 = 0.8. Its two
  # hidden neurons compute
  #     z_1 = 1.2x_1 + 1.3x_2 - 1.1, z_2 = -1.3x_1 + 0.6x_2 - 0.3,
  # and pass these through an activation f to give a_1 = f(z_1) and a_2 = f(z_2). The output
  # neuron gives the probability of rain:
  #     z = 0.8a_1 - 0.7a_2 + 0.3, p = σ(z).
  # Figure: The two inputs each feed both hidden neurons, which feed one output neuron. The
  # arrows carry the weights from the formulas above, and each neuron is labelled with its bias.
  five-activations:

    # The first hidden neuron's sum, z_1
    # Give a number to 2 decimal places. (0.5 points)
    z1: 0.66

    # The second hidden neuron's sum, z_2
    # Give a number to 2 decimal places. (0.5 points)
    z2: -0.60

    # Run the network once with each hidden activation. Leaky ReLU has α = 0.01, and PReLU has a
    # = 0.25. The output neuron keeps its sigmoid throughout.
    # Each cell: Give a number to 4 decimal places. (5 points)
    table:
      sigmoid:
        a1: 0.6593
        a2: 0.3543
        z: 0.5794
        p: 0.6409
      tanh:
        a1: 0.5784
        a2: -0.5370
        z: 1.1386
        p: 0.7574
      relu:
        a1: 0.6600
        a2: 0.6
        z: 0.4080
        p: 0.6006
      leaky-relu:
        a1: 0.6600
        a2: -0.0060
        z: 0.8322
        p: 0.6968
      prelu:
        a1: 0.6600
        a2: -0.1500
        z: 0.9330
        p: 0.7177

  # ----------------------------------------------------------------------------
  # Exercise 4: From scores to probabilities (4 points)
  #
  # A classifier gives four classes the scores x = [1.66, 1.45, 3.36, 2.27]. Softmax turns them
  # into probabilities:
  #     s_i = (e^(x_i))/(∑_j e^(x_j)).
  softmax:

    # The four exponentials e^(x_i), in order
    # Give 4 numbers to 2 decimal places, separated by commas. (1 point)
    exponentials: [5.26, 4.26, 28.79, 9.68]

    # Their sum
    # Give a number to 2 decimal places. (1 point)
    total: 47.99

    # The four probabilities s_i, in order
    # Give 4 numbers to 3 decimal places, separated by commas. (2 points)
    probabilities: [0.110, 0.089, 0.600, 0.202]

  # ----------------------------------------------------------------------------
  # Exercise 5: The slope of sigmoid, exactly (2 points)
  #
  # Nudging estimates a slope at one point. Differentiating gives it at every point. Take
  #     σ(z) = 1/(1 + e^(-z)).
  sigmoid-derivative:

    # Find σ'(z). Any equivalent form will do, and you may write s for σ(z).
    # Write a formula in z and s. (2 points)
    derivative: σ(z)(1 − σ(z))

# Leave these as they are. They record which numbers you were given.
fingerprints:
  sigmoid-value: '7755d95714'
  nudge-slope: '2c7c529b15'
  five-activations: '0b7339ed30'
  softmax: 'e61e31f066'
  sigmoid-derivative: '1353d5e8ea'
