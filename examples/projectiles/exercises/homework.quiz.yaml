title: Falling and throwing
exercises:
  - dropped-stone
  - thrown-ball
  - {exercise: up-and-down, weight: 2}
