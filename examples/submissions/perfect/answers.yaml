# Activation functions (17 points)
#
# Type each answer after its colon, as you would write it:   name: 1.25
# Keep the spaces at the start of each line. Lines that start with # are not read.
# To see how your answers will be read, run:   grader validate answers.yaml

quiz: activations
student: sample-perfect

answers:

  # ----------------------------------------------------------------------------
  # Exercise 1: The output of a sigmoid neuron (1 point)
  #
  # A neuron's weighted sum comes to z = 0.9. It passes this through the sigmoid,
  #     σ(z) = 1/(1 + e^(-z)).
  sigmoid-value:

    # What is the neuron's output, σ(0.9)?
    # Give a number to 4 decimal places. (1 point)
    value: 0.7109

  # ----------------------------------------------------------------------------
  # Exercise 2: Estimate a slope by nudging (4 points)
  #
  # You can measure a slope without calculus: nudge the input, and see how far the output moves.
  # Do this for the sigmoid σ(z) = 1/(1 + e^(-z)), at z = -1.85 with the nudge h = 0.2.
  # Figure: The sigmoid curve around z = -1.85. A short straight line passes through its points
  # at -1.85 and -1.65.
  nudge-slope:

    # The output before the nudge, σ(-1.85)
    # Give a number to 6 decimal places. (1 point)
    before: 0.135873

    # The output after the nudge, σ(-1.65)
    # Give a number to 6 decimal places. (1 point)
    after: 0.161109

    # The slope that these two outputs give
    # Give a number to 3 decimal places. (2 points)
    slope: 0.126

  # ----------------------------------------------------------------------------
  # Exercise 3: Five activations, one network (6 points)
  #
  # A small network predicts rain from humidity x_1 = 0.8 and cloud cover x_2 = 0.9. Its two
  # hidden neurons compute
  #     z_1 = 1.1x_1 + 1.3x_2 - 1, z_2 = -1.2x_1 + 0.4x_2 - 0.3,
  # and pass these through an activation f to give a_1 = f(z_1) and a_2 = f(z_2). The output
  # neuron gives the probability of rain:
  #     z = 0.8a_1 - 1.1a_2 + 0.3, p = σ(z).
  # Figure: The two inputs each feed both hidden neurons, which feed one output neuron. The
  # arrows carry the weights from the formulas above, and each neuron is labelled with its bias.
  five-activations:

    # The first hidden neuron's sum, z_1
    # Give a number to 2 decimal places. (0.5 points)
    z1: 1.05

    # The second hidden neuron's sum, z_2
    # Give a number to 2 decimal places. (0.5 points)
    z2: -0.90

    # Run the network once with each hidden activation. Leaky ReLU has α = 0.01, and PReLU has a
    # = 0.25. The output neuron keeps its sigmoid throughout.
    # Each cell: Give a number to 4 decimal places. (5 points)
    table:
      sigmoid:
        a1: 0.7408
        a2: 0.2891
        z: 0.5747
        p: 0.6398
      tanh:
        a1: 0.7818
        a2: -0.7163
        z: 1.7134
        p: 0.8473
      relu:
        a1: 1.0500
        a2: 0.0000
        z: 1.1400
        p: 0.7577
      leaky-relu:
        a1: 1.0500
        a2: -0.0090
        z: 1.1499
        p: 0.7595
      prelu:
        a1: 1.0500
        a2: -0.2250
        z: 1.3875
        p: 0.8002

  # ----------------------------------------------------------------------------
  # Exercise 4: From scores to probabilities (4 points)
  #
  # A classifier gives four classes the scores x = [1.96, 3.67, 0.46, 3.61]. Softmax turns them
  # into probabilities:
  #     s_i = (e^(x_i))/(∑_j e^(x_j)).
  softmax:

    # The four exponentials e^(x_i), in order
    # Give 4 numbers to 2 decimal places, separated by commas. (1 point)
    exponentials: [7.10, 39.25, 1.58, 36.97]

    # Their sum
    # Give a number to 2 decimal places. (1 point)
    total: 84.90

    # The four probabilities s_i, in order
    # Give 4 numbers to 3 decimal places, separated by commas. (2 points)
    probabilities: [0.084, 0.462, 0.019, 0.435]

  # ----------------------------------------------------------------------------
  # Exercise 5: The slope of sigmoid, exactly (2 points)
  #
  # Nudging estimates a slope at one point. Differentiating gives it at every point. Take
  #     σ(z) = 1/(1 + e^(-z)).
  sigmoid-derivative:

    # Find σ'(z). Any equivalent form will do, and you may write s for σ(z).
    # Write a formula in z and s. (2 points)
    derivative: sigmoid(z)*(1 - sigmoid(z))

# Leave these as they are. They record which numbers you were given.
fingerprints:
  sigmoid-value: '112ecc734d'
  nudge-slope: '34d5993c00'
  five-activations: 'ea96f1144b'
  softmax: '1cbea01649'
  sigmoid-derivative: '90b590a234'
