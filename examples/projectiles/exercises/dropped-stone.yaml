title: A dropped stone
params:
  height: {min: 10, max: 80, step: 2}
  g: 9.81
prompt: A stone is dropped from a cliff {{ height }} m high. Take $g = {{ g }}$ m/s², and ignore the air.
parts:
  time:
    type: number
    prompt: How long does it fall for?
    answer: sqrt(2 * height / g)
    sigfigs: 3
    unit: s
  speed:
    type: number
    prompt: How fast is it moving when it lands?
    answer: g * time
    sigfigs: 3
    unit: m/s
    mistakes:
      - answer: height / time
        feedback: That is its average speed. It starts from rest, so it ends faster than that.
        code: average-speed
hints:
  - From rest, the distance fallen after a time $t$ is $g t^2 / 2$.
solution: |
  Solving $g t^2 / 2 = {{ height }}$ gives $t = {{ time | sigfigs(3) }}$ s. The stone gains {{ g }} m/s
  each second, so it lands at {{ speed | sigfigs(3) }} m/s.
