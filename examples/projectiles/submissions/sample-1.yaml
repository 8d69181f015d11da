quiz: homework
student: sample-1
answers:
  dropped-stone:
    time: 2.47 s
    speed: 24.2
  thrown-ball:
    rise: 11.5
    time: 1.17
    distance: 19.2
  up-and-down:
    velocity: 2(3 - 5t)
    rising: 0 < t < 0.6
    top: c
