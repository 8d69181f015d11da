# Activation functions (17 points)
#
# Type each answer after its colon, as you would write it:   name: 1.25
# Keep the spaces at the start of each line. Lines that start with # are not read.
# To see how your answers will be read, run:   grader validate answers.yaml

quiz: activations
student: sample-slips

answers:

  # ----------------------------------------------------------------------------
  # Exercise 1: The output of a sigmoid neuron (1 point)
  #
  # A neuron's weighted sum comes to z = -2.2. It passes this through the sigmoid,
  #     σ(z) = 1/(1 + e^(-z)).
  sigmoid-value:

    # What is the neuron's output, σ(-2.2)?
    # Give a number to 4 decimal places. (1 point)
    value: 0.9002

  # ----------------------------------------------------------------------------
  # Exercise 2: Estimate a slope by nudging (4 points)
  #
  # You can measure a slope without calculus: nudge the input, and see how far the output moves.
  # Do this for the sigmoid σ(z) = 1/(1 + e^(-z)), at z = 2.95 with the nudge h = 0.2.
  # Figure: The sigmoid curve around z = 2.95. A short straight line passes through its points
  # at 2.95 and 3.15.
  nudge-slope:

    # The output before the nudge, σ(2.95)
    # Give a number to 6 decimal places. (1 point)
    before: 0.950263

    # The output after the nudge, σ(3.15)
    # Give a number to 6 decimal places. (1 point)
    after: 0.958909

    # The slope that these two outputs give
    # Give a number to 3 decimal places. (2 points)
    slope: 0.009

  # ----------------------------------------------------------------------------
  # Exercise 3: Five activations, one network (6 points)
  #
  # A small network predicts rain from humidity x_1 = 0.7 and cloud cover x_2 = 0.5. Its two
  # hidden neurons compute
  #     z_1 = 2x_1 + 1.4x_2 - 1, z_2 = -1.6x_1 + 0.2x_2 - 0.2,
  # and pass these through an activation f to give a_1 = f(z_1) and a_2 = f(z_2). The output
  # neuron gives the probability of rain:
  #     z = 0.8a_1 - 1.2a_2 + 0.3, p = σ(z).
  # Figure: The two inputs each feed both hidden neurons, which feed one output neuron. The
  # arrows carry the weights from the formulas above, and each neuron is labelled with its bias.
  five-activations:

    # The first hidden neuron's sum, z_1
    # Give a number to 2 decimal places. (0.5 points)
    z1: 1.10

    # The second hidden neuron's sum, z_2
    # Give a number to 2 decimal places. (0.5 points)
    z2: -1.22

    # Run the network once with each hidden activation. Leaky ReLU has α = 0.01, and PReLU has a
    # = 0.25. The output neuron keeps its sigmoid throughout.
    # Each cell: Give a number to 4 decimal places. (5 points)
    table:
      sigmoid:
        a1: 0.7503
        a2: 0.2279
        z: 0.6267
        p: 0.6517
      tanh:
        a1: 0.8005
        a2: -0.8397
        z: 1.9480
        p: 0.8752
      relu:
        a1: 1.1000
        a2: 0.0000
        z: 1.1800
        p: 0.7649
      leaky-relu:
        a1: 1.1000
        a2: -0.0122
        z: 1.1946
        p: 0.7676
      prelu:
        a1: 1.1000
        a2: -0.3050
        z: 1.5460
        p: 0.8243

  # ----------------------------------------------------------------------------
  # Exercise 4: From scores to probabilities (4 points)
  #
  # A classifier gives four classes the scores x = [2.62, 0.35, 3.29, 1.68]. Softmax turns them
  # into probabilities:
  #     s_i = (e^(x_i))/(∑_j e^(x_j)).
  softmax:

    # The four exponentials e^(x_i), in order
    # Give 4 numbers to 2 decimal places, separated by commas. (1 point)
    exponentials: [13.74, 1.42, 26.84, 5.37]

    # Their sum
    # Give a number to 2 decimal places. (1 point)
    total: 47.36

    # The four probabilities s_i, in order
    # Give 4 numbers to 3 decimal places, separated by commas. (2 points)
    probabilities: [0.330, 0.044, 0.414, 0.212]

  # ----------------------------------------------------------------------------
  # Exercise 5: The slope of sigmoid, exactly (2 points)
  #
  # Nudging estimates a slope at one point. Differentiating gives it at every point. Take
  #     σ(z) = 1/(1 + e^(-z)).
  sigmoid-derivative:

    # Find σ'(z). Any equivalent form will do, and you may write s for σ(z).
    # Write a formula in z and s. (2 points)
    derivative: −e^-z / (1 + e^-z)²

# Leave these as they are. They record which numbers you were given.
fingerprints:
  sigmoid-value: '6df6be33fa'
  nudge-slope: 'bc7f0703cb'
  five-activations: 'a256847923'
  softmax: '5611efd92f'
  sigmoid-derivative: 'c36508acc8'
