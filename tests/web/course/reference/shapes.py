def double(x):
    return 2 * x  # MODEL-CODE


def halve(x):
    return x / 2
